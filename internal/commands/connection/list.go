package connection

import (
	"slices"
	"strings"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/spec"
)

func listingSubcommands() []engine.Command {
	return []engine.Command{{
		Name: "list", Syntax: "[TYPE <NORMAL | MASTER | REPLICA | PUBSUB>] [ID client-id:int [client-id:int ...]]", Since: "2.4.0",
		Summary: "Describes connections, one to a line.",
		Arity:   -2, Flags: clientFlags | spec.Admin, Tips: "nondeterministic_output",
		Run: listClients,
	}, {
		Name: "info", Since: "6.2.0",
		Summary: "Describes this connection.",
		Arity:   2, Flags: clientFlags, Tips: "nondeterministic_output",
		Run: func(c *engine.Ctx) error { return c.Reply.Text(c.ClientLine(c.Client) + "\n") },
	}}
}

func listClients(c *engine.Ctx) error {
	var clients []*engine.Client
	switch options := args.Options(c.Args(2)); {
	case !options.More():
		clients = c.AllClients()
	case len(options) == 2 && options.Keyword("type", 1):
		hasType, err := typeFilter(options.Next())
		if err != nil {
			return err
		}
		clients = slices.DeleteFunc(c.AllClients(), func(client *engine.Client) bool { return !hasType(client) })
	case options.Keyword("id", 1):
		for _, arg := range options {
			id, ok := number.ParseInt(arg)
			if !ok {
				return engine.Error("ERR Invalid client ID")
			}
			if client := c.ClientByID(id); client != nil {
				clients = append(clients, client)
			}
		}
	default:
		return args.ErrSyntax
	}
	var lines strings.Builder
	for _, client := range clients {
		lines.WriteString(c.ClientLine(client) + "\n")
	}
	return c.Reply.Text(lines.String())
}

// A filter picks out some clients.
type filter func(*engine.Client) bool

func typeFilter(name []byte) (filter, error) {
	switch {
	case engine.Is(name, "normal"):
		return func(client *engine.Client) bool { return !client.Has(engine.Subscribed) }, nil
	case engine.Is(name, "pubsub"):
		return func(client *engine.Client) bool { return client.Has(engine.Subscribed) }, nil
	case engine.Is(name, "master"), engine.Is(name, "replica"), engine.Is(name, "slave"):
		return func(*engine.Client) bool { return false }, nil
	}
	return nil, engine.Error("ERR Unknown client type '" + engine.Shown(name) + "'")
}
