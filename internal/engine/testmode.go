package engine

import (
	mathrand "math/rand/v2"
	"time"

	"miniredisd/internal/clock"
	"miniredisd/internal/hashtable"
)

// TestMode is what the TESTING commands keep. Only an engine in test mode has one.
type TestMode struct {
	Clock       *clock.Adjustable
	Checkpoints map[string]Checkpoint

	faults []*Fault // oldest first
}

// A Checkpoint is the data as it once was.
type Checkpoint struct {
	RDB   []byte
	Taken time.Time // in expiry time, as the deadlines in RDB are
}

// newTestMode returns an engine's test mode, and the hasher that goes with it.
//
// The hasher repeats from the start, so that the order of a scan does. Changing it later would
// mean rebuilding every table, while transports hash keys outside the lock.
func newTestMode(options Options) (*TestMode, *hashtable.Hasher) {
	adjustable, given := options.Clock.(*clock.Adjustable)
	if !given {
		adjustable = clock.NewAdjustable()
	}
	var seed uint64
	if options.Seed != nil {
		seed = *options.Seed
	}
	return &TestMode{Clock: adjustable, Checkpoints: map[string]Checkpoint{}}, hashtable.NewRepeatableHasher(seed)
}

// Seed restarts the sequence of random choices.
func (c *Ctx) Seed(seed uint64) {
	*c.Engine.Random = *mathrand.New(mathrand.NewPCG(seed, 0)) // In place, as eviction shares it.
}
