package server

import (
	"context"
	"os"

	"miniredisd/internal/engine"
)

// StopFor is Stop for a program that has received a signal. It does what the shutdown-on-sigint
// setting now says for [os.Interrupt], and what shutdown-on-sigterm says for any other.
func (s *Server) StopFor(ctx context.Context, signal os.Signal) error {
	settings := s.engine.Config()
	flags := settings.OnSIGTERM
	if signal == os.Interrupt {
		flags = settings.OnSIGINT
	}
	save := engine.SaveIfConfigured
	if flags.Save {
		save = engine.Save
	} else if flags.NoSave {
		save = engine.NoSave
	}
	s.logger.Info("Stopping on a signal", "signal", signal.String())
	return s.shutdown(ctx, save, flags.Force)
}
