// Package saving has the commands that write the data to files.
package saving

import (
	"errors"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/internal/storage"
)

// Family returns the commands that write the data to files.
func Family() engine.Family {
	const flags = spec.Admin | spec.NoScript | spec.NoAsyncLoading
	return engine.Family{Group: "server", Commands: []engine.Command{{
		Name: "save", Since: "1.0.0",
		Summary: "Writes all the data to the dump file. Other clients wait meanwhile, so prefer BGSAVE.",
		Arity:   1, Flags: flags | spec.NoMulti,
		Run: WithStorage(save),
	}, {
		Name: "bgsave", Syntax: "[SCHEDULE]", Since: "1.0.0",
		Summary: "Writes all the data, as it is at this instant, to the dump file in the background.",
		Arity:   -1, Flags: flags,
		Run: WithStorage(bgSave),
	}, {
		Name: "bgrewriteaof", Since: "1.0.0",
		Summary: "Shortens the append-only file in the background, by starting it afresh from a snapshot.",
		Arity:   1, Flags: flags,
		Run: WithStorage(bgRewriteAOF),
	}, {
		Name: "lastsave", Since: "1.0.0",
		Summary: "Says when the dump file was last written, in seconds since 1970.",
		Arity:   1, Flags: spec.Loading | spec.Stale | spec.Fast, Categories: spec.CatAdmin | spec.CatDangerous,
		Tips: "nondeterministic_output",
		Run:  WithStorage(func(c *engine.Ctx, s *storage.Storage) error { return c.Reply.Int64(s.LastSave().Unix()) }),
	}}}
}

// WithStorage makes a handler of a function that needs the server's files. A failure of the file
// system becomes an ERR reply.
func WithStorage(run func(*engine.Ctx, *storage.Storage) error) engine.Handler {
	return func(c *engine.Ctx) error {
		s, err := storage.Of(c)
		if err == nil {
			err = run(c, s)
		}
		if reply := engine.Error(""); err == nil || errors.As(err, &reply) {
			return err
		}
		return engine.Error("ERR " + err.Error())
	}
}

func save(c *engine.Ctx, s *storage.Storage) error {
	if err := s.Save(c); err != nil {
		return err
	}
	return c.Reply.OK()
}

func bgSave(c *engine.Ctx, s *storage.Storage) error {
	options := args.Options(c.Args(1))
	if options.Flag("schedule"); options.More() {
		return args.ErrSyntax
	}
	scheduled, err := s.SaveInBackground(c)
	if err != nil {
		return err
	}
	if scheduled {
		return c.Reply.Status("Background saving scheduled")
	}
	return c.Reply.Status("Background saving started")
}

func bgRewriteAOF(c *engine.Ctx, s *storage.Storage) error {
	scheduled, err := s.RewriteInBackground(c)
	if err != nil {
		return err
	}
	if scheduled {
		return c.Reply.Status("Background append only file rewriting scheduled")
	}
	return c.Reply.Status("Background append only file rewriting started")
}
