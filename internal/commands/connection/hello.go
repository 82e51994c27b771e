package connection

import (
	"miniredisd/internal/acl"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/version"
)

const errHelloFirst = engine.Error("NOAUTH HELLO must be called with the client already authenticated, otherwise the " +
	"HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time")

func helloCommands() []engine.Command {
	return []engine.Command{{
		Name: "hello", Syntax: "[protover:int [AUTH username password] [SETNAME clientname]]", Since: "6.0.0",
		Summary: "Chooses RESP2 or RESP3, and describes the server.",
		Arity:   -1, Flags: handshake, Secrets: followsAuth,
		Run: hello,
	}, {
		Name: "auth", Syntax: "[username] password", Since: "1.0.0",
		Summary: "Logs in as a user, or without a name as the default user.",
		Arity:   -2, Flags: handshake, Secrets: engine.SecretsFrom(1),
		Run: auth,
	}}
}

func hello(c *engine.Ctx) error {
	if c.Argc() > 1 {
		if err := negotiate(c, c.Args(1)); err != nil {
			return err
		}
	} else if c.Client.Has(engine.Anonymous) {
		return errHelloFirst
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
	var credentials [][]byte
	for options.More() {
		switch {
		case options.Keyword("auth", 2):
			credentials = [][]byte{options.Next(), options.Next()}
		case options.Keyword("setname", 1):
			if name, err = word(options.Next(), clientNames); err != nil {
				return err
			}
		default:
			return engine.Error("ERR Syntax error in HELLO option '" + engine.Shown(options.Next()) + "'")
		}
	}
	if credentials != nil {
		err = c.LogIn(credentials[0], credentials[1])
	} else if c.Client.Has(engine.Anonymous) {
		err = errHelloFirst
	}
	if err == nil {
		c.Client.Name, c.Reply.RESP3 = name, protocol == 3
	}
	return err
}

func auth(c *engine.Ctx) (err error) {
	switch {
	case c.Argc() > 3:
		return args.ErrSyntax
	case c.Argc() == 3:
		err = c.LogIn(c.Arg(1), c.Arg(2))
	case c.Users().Default().NeedsNoPassword():
		return engine.Error("ERR AUTH <password> called without any password configured for the default user. " +
			"Are you sure your configuration is correct?")
	default:
		err = c.LogIn([]byte(acl.DefaultUser), c.Arg(1))
	}
	if err != nil {
		return err
	}
	return c.Reply.OK()
}

// followsAuth picks out the user and password of HELLO.
func followsAuth(arguments [][]byte, i int) bool {
	return i > 2 && (engine.Is(arguments[i-1], "auth") || engine.Is(arguments[i-2], "auth"))
}
