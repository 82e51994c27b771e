package admin

import (
	"slices"

	"miniredisd/internal/acl"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/glob"
	"miniredisd/internal/storage"
)

func configCommands() []engine.Command {
	const allNodes = "request_policy:all_nodes response_policy:all_succeeded"
	return []engine.Command{{
		Name: "config", Since: "2.0.0", Summary: "Reads and changes settings.", Arity: -2,
		Subcommands: []engine.Command{{
			Name: "get", Syntax: "parameter [parameter ...]", Since: "2.0.0",
			Summary: "Reads the settings whose names match any of the patterns.",
			Arity:   -3, Flags: operator,
			Run: configGet,
		}, {
			Name: "set", Syntax: "parameter value [parameter value ...]", Since: "2.0.0",
			Summary: "Changes several settings, or none if any is refused.",
			Arity:   -4, Flags: operator, Tips: allNodes,
			Secrets: config.SetHides,
			Run:     configSet,
		}, {
			Name: "resetstat", Since: "2.0.0",
			Summary: "Sets the counters in INFO back to zero.",
			Arity:   2, Flags: operator, Tips: allNodes,
			Run: resetStat,
		}, rewriteSubcommand(), help.Subcommand("5.0.0")},
	}}
}

func configGet(c *engine.Ctx) error {
	for _, pattern := range c.Args(2) {
		if err := glob.Check(pattern); err != nil {
			return err
		}
	}
	pairs := c.Engine.Config().Get(c.Args(2))
	c.Reply.Map(len(pairs))
	for _, pair := range pairs {
		c.Reply.Field(pair.Name).BulkString(pair.Value)
	}
	return nil
}

func configSet(c *engine.Ctx) error {
	before := *c.Engine.Config()
	changed, passwords := before, c.Users().Default().Passwords()
	if err := changed.SetAs(before.EnableProtectedConfigs.Allows(c.Client.Peer.Local()), c.Args(2)); err != nil {
		return err
	}
	files, noFiles := storage.Of(c)
	if noFiles != nil && (changed.AppendOnly || len(changed.SavePoints) > len(before.SavePoints)) {
		return noFiles
	}
	if c.Engine.SetConfig(changed); noFiles != nil {
		return c.Reply.OK()
	}
	if err := files.Configure(c); err != nil {
		c.Engine.SetConfig(before)
		c.Engine.SetDefaultPasswords(passwords)
		return err
	}
	var names [][]byte
	for pair := range slices.Chunk(c.Args(2), 2) {
		names = append(names, pair[0])
	}
	if !slices.ContainsFunc(names, func(name []byte) bool { return engine.Is(name, "appendonly") }) {
		return c.Reply.OK()
	}
	return files.Confirm(c, restorer(before.Get(names), passwords))
}

// restorer returns a function that gives some settings their old values. It leaves the rest alone,
// as other clients may have changed them meanwhile. The default user may have had other passwords
// than requirepass says, so those are given too.
func restorer(old []config.Pair, passwords acl.Passwords) func(c *engine.Ctx) {
	return func(c *engine.Ctx) {
		settings := *c.Engine.Config()
		for _, pair := range old {
			_ = settings.SetAs(true, [][]byte{[]byte(pair.Name), []byte(pair.Value)}) // It had that value before.
		}
		undoesPassword := settings.RequirePass != c.Engine.Config().RequirePass
		if c.Engine.SetConfig(settings); undoesPassword {
			c.Engine.SetDefaultPasswords(passwords)
		}
	}
}

func resetStat(c *engine.Ctx) error {
	c.Engine.Stats.Reset()
	return c.Reply.OK()
}
