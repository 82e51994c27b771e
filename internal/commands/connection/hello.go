package connection

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/version"
)

func helloCommands() []engine.Command {
	return []engine.Command{{
		Name: "hello", Syntax: "[protover:int [AUTH username password] [SETNAME clientname]]", Since: "6.0.0",
		Summary: "Chooses RESP2 or RESP3, and describes the server.",
		Arity:   -1, Flags: handshake,
		Run: hello,
	}, {
		Name: "auth", Syntax: "[username] password", Since: "1.0.0",
		Summary: "Logs in. The only user is 'default', who has no password.",
		Arity:   -2, Flags: handshake,
		Run: auth,
	}}
}

func hello(c *engine.Ctx) error {
	if c.Argc() > 1 {
		if err := negotiate(c, c.Args(1)); err != nil {
			return err
		}
	}
	protocol := 2
	if c.Reply.RESP3 {
		protocol = 3
	}
	r := c.Reply
	r.Map(7)
	r.Field("server").BulkString("redis")
	r.Field("version").BulkString(version.Redis)
	r.Field("proto").Int(protocol)
	r.Field("id").Int64(c.Client.ID)
	r.Field("mode").BulkString("standalone")
	r.Field("role").BulkString("master")
	return r.Field("modules").Array(0)
}

// negotiate applies all of HELLO's arguments, or none.
func negotiate(c *engine.Ctx, options args.Options) (err error) {
	protocol, ok := number.ParseInt(options.Next())
	if !ok {
		return engine.Error("ERR Protocol version is not an integer or out of range")
	}
	if protocol != 2 && protocol != 3 {
		return engine.Error("NOPROTO unsupported protocol version")
	}
	name := c.Client.Name
	var refused error
	for options.More() {
		switch {
		case options.Keyword("auth", 2):
			refused = logIn(options.Next(), options.Next())
		case options.Keyword("setname", 1):
			if name, err = word(options.Next(), clientNames); err != nil {
				return err
			}
		default:
			return engine.Error("ERR Syntax error in HELLO option '" + engine.Shown(options.Next()) + "'")
		}
	}
	if refused == nil {
		c.Client.Name, c.Reply.RESP3 = name, protocol == 3
	}
	return refused
}

func auth(c *engine.Ctx) error {
	switch c.Argc() {
	case 2:
		return engine.Error("ERR AUTH <password> called without any password configured for the default user. " +
			"Are you sure your configuration is correct?")
	case 3:
		if err := logIn(c.Arg(1), c.Arg(2)); err != nil {
			return err
		}
		return c.Reply.OK()
	}
	return args.ErrSyntax
}

// logIn checks a user and password. As in Redis, a user without a password takes any.
func logIn(user, _ []byte) error {
	if string(user) != "default" {
		return engine.Error("WRONGPASS invalid username-password pair or user is disabled.")
	}
	return nil
}
