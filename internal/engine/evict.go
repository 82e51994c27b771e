package engine

import (
	"math"
	"time"

	"miniredisd/internal/config"
	"miniredisd/internal/evict"
	"miniredisd/internal/latency"
	"miniredisd/object"
)

// ErrOutOfMemory is the reply to a command that may need memory when no more can be freed.
const ErrOutOfMemory = Error("OOM command not allowed when used memory > 'maxmemory'.")

// Room is made before each request, for whatever the one before it added. That is usually a key or
// two. When it is more than a request should wait for, as after maxmemory is lowered, the rest
// becomes a backlog for the background. Meanwhile each write still makes room for itself, so
// however fast clients write, the backlog only shrinks.
type evicting struct {
	settings config.Eviction
	limit    int64
	chooser  *evict.Chooser
	meter    object.Meter
	created  uint64 // keys, under a FIFO policy

	seen    int64 // the arena's size when makeRoom last looked
	written int64 // its growth since the meter last ticked

	backlog   bool
	over      bool  // there is a backlog, or nothing left to evict
	overSince int64 // in expiry time
}

// EvictionCounters are the figures of eviction and background expiry.
type EvictionCounters struct {
	EvictedKeys int64
	// MillisecondsOver is how long the data has been over the limit, not counting the present spell.
	MillisecondsOver int64
	// SweptKeys and SweptFields expired without a command coming across them.
	SweptKeys, SweptFields int64
}

const (
	// leastLimit is the smallest limit with room for anything. Tests set maxmemory to 1 to see a
	// write refused, which an empty Redis does, being a megabyte already.
	leastLimit = 1 << 10
	mostLimit  = 1 << 60 // so that sums with it cannot overflow

	// ticksPerTurnover is how finely LRU can tell keys apart, however quickly they are replaced.
	ticksPerTurnover = 64

	forever = time.Duration(math.MaxInt64)
)

// configureEviction acts on new settings, under the lock. At the start, before is nil.
func (e *Engine) configureEviction(before *config.Config) {
	v, settings := &e.evicting, e.Config().Eviction
	if before != nil && before.Eviction == settings {
		return
	}
	v.settings, v.limit, v.backlog = settings, min(settings.MaxMemory, mostLimit), false
	if v.limit < leastLimit {
		v.limit = -1
	}
	now := e.clock.Read().Expiry
	v.meter.SetTime(now)
	v.meter.Configure(evict.MeasureFor(settings.MaxMemoryPolicy), settings.LFULogFactor, settings.LFUDecayTime)
	v.chooser = evict.New(settings, &v.meter, e.Random)
	if v.meter.Measure() != object.Place {
		for db := range e.Keyspace.InUse() {
			db.DropQueue()
		}
	}
	if !e.limitsMemory() {
		e.setOver(false, now)
	}
}

// limitsMemory reports whether makeRoom has anything to do.
func (e *Engine) limitsMemory() bool { return e.evicting.settings.MaxMemory != 0 }

// makeRoom runs before each request, never inside a script or transaction. It reports whether the
// data is within the limit, or on its way there.
func (c *Ctx) makeRoom() (fits bool) {
	v, used := &c.Engine.evicting, c.Engine.Keyspace.Arena().Used()
	if used == v.seen && used <= v.limit && !v.over {
		return true
	}
	grown := max(used-v.seen, 0)
	if v.written += grown; v.written > max(v.limit/ticksPerTurnover, leastLimit) && v.meter.Times() {
		v.written = 0
		if v.settings.MaxMemoryPolicy != config.NoEviction {
			v.meter.Tick()
		}
	}

	fits = true
	if v.backlog {
		fits = c.shrinkTo(max(c.counted()-grown, v.limit), forever)
	} else if used > v.limit || v.over {
		fits = c.shrinkTo(v.limit, patience(v.settings.EvictionTenacity))
	}
	// Pages that are partly empty get a quarter on top, which leaves a little for Go's heap.
	c.keepResidentUnder(max(v.limit, used)/4*5 + 4<<20)
	v.seen = c.Engine.Keyspace.Arena().Used()
	return fits
}

// patience returns how long a request may wait for eviction. The scale is Redis's.
func patience(tenacity int) time.Duration {
	const unit = 50 * time.Microsecond
	switch {
	case tenacity <= 10:
		return time.Duration(tenacity) * unit
	case tenacity < 100:
		return time.Duration(float64(10*unit) * math.Pow(1.15, float64(tenacity-10)))
	default:
		return forever
	}
}

// evict does a step of the background's share, and reports whether more is left.
func (e *Engine) evict() (more bool) {
	v, c := &e.evicting, &e.ctx
	if !e.limitsMemory() || e.gate.loading || !v.over && e.Keyspace.Arena().Used() <= v.limit {
		return false
	}
	c.ReadClock()
	before := e.Keyspace.Arena().Used()
	c.shrinkTo(v.limit, 0)
	v.seen -= before - e.Keyspace.Arena().Used() // The next request must still see what the last one added.
	return v.backlog
}

// counted returns the memory that counts against the limit.
func (c *Ctx) counted() int64 { return c.Engine.Keyspace.Arena().Used() - c.Uncounted() }

// Uncounted returns the memory of deleted keys that is kept only until the snapshot has them.
// Evicting more keys would free it no sooner.
func (c *Ctx) Uncounted() int64 {
	if c.Snapshot() == nil {
		return 0
	}
	return c.Engine.Keyspace.Lingering()
}

// shrinkTo frees memory until there is no more than a target, or its patience runs out. It reports
// false if there was nothing left to free.
func (c *Ctx) shrinkTo(target int64, patience time.Duration) (possible bool) {
	const stepsPerLook = 16 // at the clock, so that the usual few need none
	var start time.Time
	possible = true
	for steps := 1; possible && c.counted() > target; steps++ {
		if possible = c.freeSome(); steps%stepsPerLook != 0 {
			continue
		}
		if steps == stepsPerLook {
			c.Engine.stopTiming() // This is no command's doing.
			start = time.Now()
		}
		if time.Since(start) >= patience {
			break
		}
	}
	if !start.IsZero() {
		c.Engine.noteEvent(latency.Eviction, time.Since(start))
	}
	v := &c.Engine.evicting
	c.Engine.setOver(c.counted() > v.limit, c.Now.Expiry)
	v.backlog = v.over && possible
	return possible
}

// freeSome does a bounded amount of work towards less memory, and reports false if there is none
// to do. What has been deleted already goes before any key does.
func (c *Ctx) freeSome() (possible bool) {
	e := c.Engine
	if e.Keyspace.Shed() {
		return true
	}
	victim, possible := e.evicting.chooser.Next(e.Keyspace)
	if victim.DB == nil {
		return possible
	}
	if k := c.openEntry(victim.DB, victim.Ref, victim.Hash); k.Exists() { // Or else it was due.
		e.Stats.EvictedKeys++
		k.discard("evicted")
	}
	c.closeEntry()
	return true
}

func (e *Engine) setOver(over bool, now int64) {
	v := &e.evicting
	if over && !v.over {
		v.overSince = now
	} else if !over && v.over {
		e.Stats.MillisecondsOver += max(now-v.overSince, 0)
	}
	v.over = over
}

// MillisecondsOver returns how long the data has been over the limit without a break.
func (c *Ctx) MillisecondsOver() int64 {
	if v := &c.Engine.evicting; v.over {
		return max(c.Now.Expiry-v.overSince, 0)
	}
	return 0
}
