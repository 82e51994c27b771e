package connection

import (
	"slices"

	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

const (
	clientNames = "Client names"
	clientFlags = spec.NoScript | spec.Loading | spec.Stale
)

func clientCommands() []engine.Command {
	const allNodes = "request_policy:all_nodes response_policy:all_succeeded"
	return []engine.Command{{
		Name: "client", Since: "2.4.0", Summary: "Manages connections.", Arity: -2,
		Subcommands: slices.Concat([]engine.Command{{
			Name: "id", Since: "5.0.0",
			Summary: "Gives this connection's number, which is never reused.",
			Arity:   2, Flags: clientFlags,
			Run: func(c *engine.Ctx) error { return c.Reply.Int64(c.Client.ID) },
		}, {
			Name: "getname", Since: "2.6.9",
			Summary: "Gives this connection's name.",
			Arity:   2, Flags: clientFlags,
			Run: func(c *engine.Ctx) error { return c.Reply.BulkOrNull([]byte(c.Client.Name), c.Client.Name != "") },
		}, {
			Name: "setname", Syntax: "connection-name", Since: "2.6.9",
			Summary: "Names this connection.",
			Arity:   3, Flags: clientFlags, Tips: allNodes,
			Run: func(c *engine.Ctx) error { return setWord(c, &c.Client.Name, c.Arg(2), clientNames) },
		}, {
			Name: "setinfo", Syntax: "<LIB-NAME libname | LIB-VER libver>", Since: "7.2.0",
			Summary: "Records which client library this connection uses.",
			Arity:   4, Flags: clientFlags, Tips: allNodes,
			Run: setInfo,
		}, killSubcommand(), help.Subcommand("5.0.0")}, trackingSubcommands(), listingSubcommands(), controlSubcommands()),
	}}
}

func setInfo(c *engine.Ctx) error {
	switch attribute := c.Arg(2); {
	case engine.Is(attribute, "lib-name"):
		return setWord(c, &c.Client.LibraryName, c.Arg(3), string(attribute))
	case engine.Is(attribute, "lib-ver"):
		return setWord(c, &c.Client.LibraryVersion, c.Arg(3), string(attribute))
	default:
		return engine.Error("ERR Unrecognized option '" + engine.Shown(attribute) + "'")
	}
}

func setWord(c *engine.Ctx, field *string, arg []byte, subject string) error {
	value, err := word(arg, subject)
	if err != nil {
		return err
	}
	*field = value
	return c.Reply.OK()
}

// word accepts only visible ASCII, so that the text can stand in a line of space-separated fields.
func word(arg []byte, subject string) (string, error) {
	if slices.ContainsFunc(arg, func(b byte) bool { return b < '!' || b > '~' }) {
		return "", engine.Error("ERR " + subject + " cannot contain spaces, newlines or special characters.")
	}
	return string(arg), nil
}
