package server

import (
	"sync"

	"miniredisd/internal/engine"
)

// rounds lets the portable transport's connections share a flush of the journal, as the event
// loop's do. Those that begin a turn while the engine is busy, as it is during a flush, form a
// round. The first of them to end its turn closes the round, waits for the others, and flushes.
type rounds struct {
	mu   sync.Mutex
	open *round
}

type round struct {
	turns sync.WaitGroup
	flush func() error // acts once, and gives every caller the result
}

// join begins a turn. Without a journal there are no rounds, and it returns nil.
func (rs *rounds) join(e *engine.Engine) *round {
	if !e.HasJournal() {
		return nil
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.open == nil {
		r := new(round)
		r.flush = sync.OnceValue(func() error {
			rs.close()
			r.turns.Wait()
			return e.FlushJournal()
		})
		rs.open = r
	}
	rs.open.turns.Add(1)
	return rs.open
}

func (rs *rounds) close() {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.open = nil
}

// leave ends a turn, and returns once the journal has been flushed.
func (r *round) leave(e *engine.Engine) error {
	if r == nil {
		return e.FlushJournal() // A journal may have been started during the turn.
	}
	r.turns.Done()
	return r.flush()
}

// abandon lets the round go on without a turn that is taking too long.
func (r *round) abandon() {
	if r != nil {
		r.turns.Done()
	}
}
