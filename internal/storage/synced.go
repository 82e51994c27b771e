package storage

import (
	"slices"
	"sync"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/persist/aof"
)

const errNoLog = engine.Error("ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.")

// syncWaits are the clients in WAITAOF. They do not wait for the policy's next sync: another
// goroutine makes one at once, which does for all who came before it began.
type syncWaits struct {
	waiting []*syncWait
	syncing bool
	syncer  sync.WaitGroup
}

// A syncWait is for all that had been logged when it began, which includes its client's writes.
type syncWait struct {
	log      *aof.Log // nil until the AOF is whole
	position int64

	forReplicas, timedOut bool
	end                   func(engine.Answer) bool
}

func (w *syncWait) synced() bool { return w.log != nil && w.log.Synced() >= w.position }

func (w *syncWait) reply(reply *resp.Writer) error {
	local := 0
	if w.synced() {
		local = 1
	}
	reply.Array(2)
	reply.Int(local)
	return reply.Int(0)
}

// AwaitSync answers WAITAOF. There are no replicas, so a wait for any lasts until its timeout.
func (s *Storage) AwaitSync(c *engine.Ctx, local, replicas bool, timeout time.Duration) (err error) {
	if local && !c.Engine.Config().AppendOnly {
		return errNoLog
	}
	w := &syncWait{forReplicas: replicas}
	s.place(w) // In a transaction it tells of the writes before, as in Redis.
	if c.Nested() || !replicas && (!local || w.synced()) {
		return w.reply(c.Reply)
	}
	w.end, err = c.Park(timeout, func(reply *resp.Writer) error {
		w.timedOut = true
		return w.reply(reply)
	})
	if local {
		s.syncWaits.waiting = append(s.syncWaits.waiting, w)
		s.startSync(c.Engine)
	}
	return err
}

func (s *Storage) place(w *syncWait) {
	if a := &s.appending; w.log == nil && a.whole {
		w.log, w.position = a.log, a.log.Recorded()
	}
}

// tendSyncWaits ends the waits that are over, and starts a sync for the rest.
func (s *Storage) tendSyncWaits(c *engine.Ctx) {
	s.syncWaits.waiting = slices.DeleteFunc(s.syncWaits.waiting, func(w *syncWait) (over bool) {
		if w.log != s.appending.log && !w.synced() {
			w.log = nil // Its writes are in the next log's base.
		}
		switch s.place(w); {
		case !c.Engine.Config().AppendOnly:
			w.end(func(*resp.Writer) error { return errNoLog })
		case !w.synced():
			return w.timedOut
		case !w.forReplicas:
			w.end(w.reply)
		}
		return true
	})
	s.startSync(c.Engine)
}

// startSync does nothing while the log is failing. A tick tries again.
func (s *Storage) startSync(e *engine.Engine) {
	state, a := &s.syncWaits, &s.appending
	if len(state.waiting) == 0 || state.syncing || !a.whole || a.failure != nil {
		return
	}
	state.syncing = true
	log := a.log
	sync := func() {
		_ = e.FlushJournal() // It takes note of a failure.
		failure := log.Sync()
		e.Locked(func(c *engine.Ctx) {
			if state.syncing = false; failure == nil {
				s.tendSyncWaits(c)
			}
		})
	}
	state.syncer.Go(func() { e.Guard(sync) })
}
