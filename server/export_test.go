package server

import (
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/vfs"
)

// WithPatience returns options under which requests wait for d for their client to read.
func (o Options) WithPatience(d time.Duration) Options {
	o.patience = d
	return o
}

// WithHandshakeTime returns options under which a TLS handshake may take d.
func (o Options) WithHandshakeTime(d time.Duration) Options {
	o.handshakeTime = d
	return o
}

// WithFiles returns options under which the server uses another file system.
func (o Options) WithFiles(files vfs.FS) Options {
	o.files = files
	return o
}

// SetJournal gives the server's engine a journal.
func (s *Server) SetJournal(j engine.Journal) {
	s.engine.Locked(func(*engine.Ctx) { s.engine.SetJournal(j) })
}

// Observe gives the server's engine an observer.
func (s *Server) Observe(o engine.Observer) { s.engine.Observe(o) }
