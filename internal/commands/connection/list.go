package connection

import (
	"fmt"
	"slices"
	"strings"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/pubsub"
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
		Run: func(c *engine.Ctx) error { return c.Reply.Text(describe(c, c.Client)) },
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
		lines.WriteString(describe(c, client))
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

// describe returns a client's line, with Redis's fields in Redis's order. Connections share their
// read and reply buffers here, so those fields count only what is held for this one.
func describe(c *engine.Ctx, client *engine.Client) string {
	d, at, usage := c.Describe(client), client.Peer.Endpoints(), &client.Usage
	input, output := usage.Input.Load(), usage.Output.Load()+d.Mail
	queued, last, protocol, events := -1, "NULL", 2, "r"
	if client.Has(engine.InTransaction) {
		queued = d.Queued
	}
	if d.Last != nil {
		last = d.Last.FullName
	}
	if d.RESP3 {
		protocol = 3
	}
	if output > 0 {
		events = "rw"
	}
	return fmt.Sprintf("id=%d addr=%s laddr=%s fd=%d name=%s age=%d idle=%d flags=%s db=%d sub=%d psub=%d ssub=%d "+
		"multi=%d watch=%d qbuf=%d qbuf-free=0 argv-mem=0 multi-mem=%d rbs=0 rbp=0 obl=0 oll=%d omem=%d tot-mem=%d "+
		"events=%s cmd=%s user=default redir=%d resp=%d lib-name=%s lib-ver=%s tot-net-in=%d tot-net-out=%d tot-cmds=%d\n",
		client.ID, at.Remote, at.Local, at.Descriptor, client.Name, int(d.Age.Seconds()), int(d.Idle.Seconds()),
		flagsOf(client, d), client.DB, d.Subscriptions[pubsub.Channel], d.Subscriptions[pubsub.Pattern], d.Subscriptions[pubsub.Shard],
		queued, d.Watched, input, d.QueuedBytes, (output+engine.ReplyQuota-1)/engine.ReplyQuota, output, input+output+d.QueuedBytes,
		events, last, redirectOf(client), protocol, client.LibraryName, client.LibraryVersion,
		usage.BytesIn.Load(), usage.BytesOut.Load(), d.Calls)
}

func flagsOf(client *engine.Client, d engine.Description) string {
	var letters []byte
	for _, flag := range []struct {
		letter byte
		set    bool
	}{
		{'P', client.Has(engine.Subscribed)}, {'x', client.Has(engine.InTransaction)}, {'b', d.Blocked},
		{'t', client.Has(engine.Tracking)}, {'R', client.Tracking.RedirectBroken}, {'B', client.Tracking.Broadcast},
		{'d', d.WatchFailed}, {'c', d.Dying}, {'T', client.Has(engine.NoTouch)},
	} {
		if flag.set {
			letters = append(letters, flag.letter)
		}
	}
	if letters == nil {
		return "N"
	}
	return string(letters)
}
