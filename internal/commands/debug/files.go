package debug

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/saving"
	"miniredisd/internal/engine"
	"miniredisd/internal/storage"
)

func fileActions() []action {
	return []action{{
		Name: "reload", Syntax: "[NOSAVE]", Arity: -2,
		Summary: "Saves the data, unless told not to, and replaces it with what the dump file holds.",
		Run:     saving.WithStorage(reload),
	}, {
		Name: "loadaof", Arity: 2,
		Summary: "Replaces the data with what the append-only file holds.",
		Run:     saving.WithStorage(loadAOF),
	}}
}

func reload(c *engine.Ctx, s *storage.Storage) error {
	options := args.Options(c.Args(2))
	save := !options.Flag("nosave")
	switch {
	case options.More():
		return args.ErrSyntax
	case c.Loading():
		return engine.ErrLoading
	case save:
		_ = c.FinishSnapshot() // Whoever started it is told.
		if err := s.Save(c); err != nil {
			return err
		}
	}
	if err := s.Reload(c); err != nil {
		return err
	}
	return c.Reply.OK()
}

func loadAOF(c *engine.Ctx, s *storage.Storage) error {
	if c.Loading() {
		return engine.ErrLoading
	}
	if err := s.ReloadLog(c); err != nil {
		return err
	}
	return c.Reply.OK()
}
