package access

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"

	"miniredisd/internal/acl"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

func toolSubcommands() []engine.Command {
	return []engine.Command{{
		Name: "cat", Syntax: "[category]", Since: "6.0.0",
		Summary: "Lists the categories, or the commands in one.",
		Arity:   -2, Flags: anyone,
		Run: categories,
	}, {
		Name: "genpass", Syntax: "[bits:int]", Since: "6.0.0",
		Summary: "Makes up a password from the system's source of randomness.",
		Arity:   -2, Flags: anyone,
		Run: generatePassword,
	}, {
		Name: "dryrun", Syntax: "username command [arg [arg ...]]", Since: "7.0.0",
		Summary: "Says whether a user may run a command, and if not why, without running it.",
		Arity:   -4, Flags: operator, Secrets: engine.SecretsFrom(4), // The command may be AUTH.
		Run: dryRun,
	}, {
		Name: "log", Syntax: "[count:int | RESET]", Since: "6.0.0",
		Summary: "Lists the latest failed logins and denied commands, or forgets them.",
		Arity:   -2, Flags: operator,
		Run: showLog,
	}}
}

func categories(c *engine.Ctx) error {
	names := spec.AllCategories.Names()
	if c.Argc() > 3 {
		return help.Misuse(c)
	} else if c.Argc() == 3 {
		category := acl.Category(string(c.Arg(2)))
		if category == 0 {
			return fmt.Errorf("ERR Unknown category '%.128s'", engine.Shown(c.Arg(2)))
		}
		names = nil
		for command := range c.Engine.Commands.Original().All() {
			if command.Categories&category != 0 {
				names = append(names, command.FullName)
			}
		}
	}
	c.Reply.Array(len(names))
	writeEach(c.Reply, names)
	return nil
}

// optionalInt returns the one argument that the subcommand may have.
func optionalInt(c *engine.Ctx, otherwise int64) (int64, error) {
	switch c.Argc() {
	case 2:
		return otherwise, nil
	case 3:
		return args.Int(c.Arg(2))
	}
	return 0, help.Misuse(c)
}

func generatePassword(c *engine.Ctx) error {
	const maxBits = 4096
	bits, err := optionalInt(c, 256)
	if err != nil {
		return err
	}
	if bits < 1 || bits > maxBits {
		return fmt.Errorf("ERR ACL GENPASS argument must be the number of bits for the output password, a positive number up to %d", maxBits)
	}
	random := make([]byte, (bits+7)/8)
	_, _ = rand.Read(random) // It never fails. The engine's own source may be seeded.
	return c.Reply.BulkString(hex.EncodeToString(random)[:(bits+3)/4])
}

func dryRun(c *engine.Ctx) error {
	u, request := c.Users().User(string(c.Arg(2))), c.Args(3)
	command, fits := c.Engine.Commands.Match(request, nil)
	switch {
	case u == nil:
		return engine.Error("ERR User '" + engine.Shown(c.Arg(2)) + "' not found")
	case command == nil:
		return engine.Error("ERR Command '" + engine.Shown(request[0]) + "' not found")
	case !fits:
		return command.ArityError()
	}
	if denial := u.Check(command.ACL(), request); denial.Reason != acl.Allowed {
		return c.Reply.BulkString(denial.Explain(u, command.ACL(), request))
	}
	return c.Reply.OK()
}

func showLog(c *engine.Ctx) error {
	if c.Argc() == 3 && engine.Is(c.Arg(2), "reset") {
		c.Denials().Clear()
		return c.Reply.OK()
	}
	count, err := optionalInt(c, 10)
	if err != nil {
		return err
	}
	entries, r := c.Denials().Latest(int(max(count, 0))), c.Reply
	r.Array(len(entries))
	for _, e := range entries {
		r.Map(10)
		r.Field("count").Int64(e.Count)
		r.Field("reason").BulkString(e.Reason.String())
		r.Field("context").BulkString(e.Context)
		r.Field("object").BulkString(e.Object)
		r.Field("username").BulkString(e.Username)
		r.Field("age-seconds").Double(float64(c.Now.Wall.UnixMilli()-e.Updated) / 1000)
		r.Field("client-info").BulkString(e.Client)
		r.Field("entry-id").Int64(e.ID)
		r.Field("timestamp-created").Int64(e.Created)
		r.Field("timestamp-last-updated").Int64(e.Updated)
	}
	return nil
}
