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
// becomes a backlog for the background. Meanwhile a write first makes room for what those before it
// added, in as many turns as that takes. So the backlog only shrinks, and reads never wait for it.
type evicting struct {
	settings config.Eviction
	limit    int64
	chooser  *evict.Chooser
	meter    object.Meter
	created  uint64 // keys, under a FIFO policy

	seen      int64 // the arena's size when makeRoom last looked
	written   int64 // its growth since the meter last ticked
	ampleUpTo int64 // the size beyond which makeRoom must look again

	backlog   bool
	ceiling   int64 // during a backlog, the least that the data has been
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
	v.seen, v.ampleUpTo = e.Keyspace.Arena().Used(), -1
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

// hasAmpleRoom reports whether makeRoom can be left out, for now.
func (e *Engine) hasAmpleRoom() bool {
	a := e.Keyspace.Arena()
	return a.Used() <= e.evicting.ampleUpTo && a.Resident() <= e.evicting.limit
}

// makeRoom runs before each request, never inside a script or transaction. It reports whether the
// data is within the limit, or on its way there.
func (c *Ctx) makeRoom() (fits bool) {
	v, a := &c.Engine.evicting, c.Engine.Keyspace.Arena()
	used := a.Used()
	if used == v.seen && used <= v.limit && !v.over {
		return true
	}
	tickAfter := max(v.limit/ticksPerTurnover, leastLimit)
	if v.written += max(used-v.seen, 0); v.written > tickAfter {
		v.written = 0
		if v.meter.Times() && v.settings.MaxMemoryPolicy != config.NoEviction {
			v.meter.Tick()
		}
	}

	fits = true
	if v.backlog {
		v.ceiling = min(v.ceiling, max(c.counted(), v.limit))
	} else if used > v.limit || v.over {
		fits = c.shrinkTo(v.limit, patience(v.settings.EvictionTenacity))
	}
	// Pages that are partly empty get a fifth on top. The rest of the promised 1.3 times and 20 MB is
	// for the program itself, Go's heap and a snapshot.
	c.keepResidentUnder(max(v.limit, a.Used())/5*6 + 2<<20)
	if v.seen, v.ampleUpTo = a.Used(), -1; !v.over && !c.Engine.background.compaction.round.paced {
		v.ampleUpTo = min(v.seen+tickAfter-v.written, v.limit)
	}
	return fits
}

// awaitsRoom reports whether a request that may write must be put off, because memory is being
// freed more slowly than writes take it. If so, it has taken that a step further.
func (c *Ctx) awaitsRoom() (waits bool) {
	v, s := &c.Engine.evicting, c.Snapshot()
	if v.backlog && c.counted() > v.ceiling {
		c.shrinkTo(v.ceiling, patience(v.settings.EvictionTenacity))
		if v.seen = c.Engine.Keyspace.Arena().Used(); c.counted() > v.ceiling {
			return true
		}
	}
	// Evicting a key that a snapshot is owed frees nothing until the disk has taken it.
	if s != nil && s.Burden() > max(v.limit-c.counted(), 0)+v.limit/32+2<<20 {
		s.Lighten()
		return true
	}
	return false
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
	c.shrinkTo(v.limit, 0)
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
	counted := c.counted()
	if c.Engine.setOver(counted > v.limit, c.Now.Expiry); !v.backlog {
		v.ceiling = counted
	}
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
