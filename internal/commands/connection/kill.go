package connection

import (
	"slices"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/spec"
)

func killSubcommand() engine.Command {
	const filter = "<ID client-id:int | TYPE <NORMAL | MASTER | REPLICA | PUBSUB> | USER username | " +
		"ADDR address | LADDR local-address | SKIPME <YES | NO> | MAXAGE seconds:int>"
	return engine.Command{
		Name: "kill", Since: "2.4.0",
		Syntax:  "<old-format | " + filter + " [" + filter + " ...]>",
		Summary: "Closes the connections that pass every filter, or the one from an address.",
		Arity:   -3, Flags: clientFlags | spec.Admin,
		Run: kill,
	}
}

func kill(c *engine.Ctx) error {
	if c.Argc() == 3 {
		if killAll(c, []filter{from(c.Arg(2))}) == 0 {
			return engine.Error("ERR No such client")
		}
		return c.Reply.OK()
	}
	filters, err := parseFilters(c, c.Args(2))
	if err != nil {
		return err
	}
	return c.Reply.Int(killAll(c, filters))
}

func killAll(c *engine.Ctx, filters []filter) (killed int) {
	for _, client := range c.AllClients() {
		if !slices.ContainsFunc(filters, func(passes filter) bool { return !passes(client) }) {
			c.Kill(client)
			killed++
		}
	}
	return killed
}

func from(address []byte) filter {
	return func(client *engine.Client) bool { return client.Peer.Endpoints().Remote == string(address) }
}

func parseFilters(c *engine.Ctx, options args.Options) (filters []filter, err error) {
	skipMe := true
	for len(options) >= 2 {
		name, value := options.Next(), options.Next()
		if engine.Is(name, "skipme") {
			if skipMe = engine.Is(value, "yes"); !skipMe && !engine.Is(value, "no") {
				return nil, args.ErrSyntax
			}
			continue
		}
		f, err := parseFilter(c, name, value)
		if err != nil {
			return nil, err
		}
		filters = append(filters, f)
	}
	if options.More() {
		return nil, args.ErrSyntax
	}
	return append(filters, func(client *engine.Client) bool { return !skipMe || client != c.Client }), nil
}

func parseFilter(c *engine.Ctx, name, value []byte) (filter, error) {
	n, isNumber := number.ParseInt(value)
	switch {
	case engine.Is(name, "id"):
		if !isNumber || n < 1 {
			return nil, engine.Error("ERR client-id should be greater than 0")
		}
		return func(client *engine.Client) bool { return client.ID == n }, nil
	case engine.Is(name, "maxage"):
		if !isNumber {
			return nil, engine.Error("ERR maxage is not an integer or out of range")
		} else if n < 1 {
			return nil, engine.Error("ERR maxage should be greater than 0")
		}
		return func(client *engine.Client) bool { return int64(c.Describe(client).Age.Seconds()) >= n }, nil
	case engine.Is(name, "type"):
		return typeFilter(value)
	case engine.Is(name, "addr"):
		return from(value), nil
	case engine.Is(name, "laddr"):
		return func(client *engine.Client) bool { return client.Peer.Endpoints().Local == string(value) }, nil
	case engine.Is(name, "user"):
		if c.Users().User(string(value)) == nil {
			return nil, engine.Error("ERR No such user '" + engine.Shown(value) + "'")
		}
		return func(client *engine.Client) bool { return client.Username() == string(value) }, nil
	}
	return nil, args.ErrSyntax
}
