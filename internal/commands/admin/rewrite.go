package admin

import "miniredisd/internal/engine"

func rewriteSubcommand() engine.Command {
	return engine.Command{
		Name: "rewrite", Since: "2.8.0",
		Summary: "Writes the settings that have changed to the configuration file, keeping its comments.",
		Arity:   2, Flags: operator, Tips: "request_policy:all_nodes response_policy:all_succeeded",
		Run: func(c *engine.Ctx) error {
			if err := c.RewriteConfig(); err != nil {
				return err
			}
			return c.Reply.OK()
		},
	}
}
