package engine

import (
	"time"

	"miniredisd/internal/arena"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

// The keyspace knows how to compact, a round at a time. This file says when, and how fast:
//
//   - in the background, once enough could be gained, within a share of each tick;
//   - between commands, as fast as it takes to keep the process near maxmemory.
//
// Moving a block is neither a use of its key nor a change to it, so nothing is committed.
type compaction struct {
	round round // the running one, or else the last

	due       bool          // the background should begin a round
	asked     bool          // and should, for MEMORY PURGE, whatever the settings say
	allowance time.Duration // how much more of this tick the background may spend

	// The arena's sizes when relieve last looked.
	reserved, resident int64
}

type round struct {
	// As they were when it began.
	began          time.Time
	spare, changes int64
	asked          bool

	// stuck is what it hoped to gain and did not. That is no reason for another round until there
	// is cause to think that one would do better.
	stuck  int64
	pinned bool // a snapshot was in its way

	// Once memory is short, it is paced to its end from where it was then.
	paced          bool
	reserved, room int64
	progress       float64
}

// CompactionStats are the figures of compaction.
type CompactionStats struct {
	keyspace.Tally
	Time time.Duration // from start to end of the rounds that are over
}

// retryAfter is how long a round that fell short puts off the next, when clients' changes may have
// made it miss something.
const retryAfter = 3 * time.Second

// Compacting reports whether a round is running, and since when.
func (c *Ctx) Compacting() (since time.Time, running bool) {
	return c.Engine.background.compaction.round.began, c.Engine.Keyspace.Compacting()
}

func (c *Ctx) tickCompaction(now time.Time) {
	e := c.Engine
	s, settings, a := &e.background.compaction, e.Config(), e.Keyspace.Arena()
	s.allowance = time.Second / time.Duration(settings.Hz) * time.Duration(settings.DefragCycleMax) / 100
	r := &s.round
	if e.Keyspace.Compacting() {
		if !settings.ActiveDefrag && !r.paced && !r.asked {
			e.Keyspace.CutCompactingShort()
			r.spare = 0
		}
		return
	}
	if c.Snapshot() == nil && (r.pinned || e.Stats.Changes != r.changes && now.Sub(r.began) > retryAfter) {
		r.stuck = 0
	}
	enough := max(settings.DefragIgnoreBytes, a.Used()*int64(settings.DefragThreshold)/100)
	s.due = s.asked || settings.ActiveDefrag && r.nextCouldGain(a, enough)
}

func (r *round) nextCouldGain(a *arena.Arena, enough int64) bool {
	spare := a.Spare()
	r.stuck = min(r.stuck, spare)
	return spare-r.stuck >= enough
}

// compactInBackground does one step. It begins no round while garbage is being freed, which may
// well empty the pages without it.
func (c *Ctx) compactInBackground(reclaiming bool) (more bool) {
	s, ks := &c.Engine.background.compaction, c.Engine.Keyspace
	if s.allowance <= 0 || c.Loading() {
		return false
	}
	if reclaiming {
		s.due = false
	} else if s.due {
		c.beginCompacting()
	}
	return ks.Compacting() && c.compact()
}

func (c *Ctx) beginCompacting() {
	e := c.Engine
	s := &e.background.compaction
	s.round = round{began: time.Now(), spare: e.Keyspace.Arena().Spare(), changes: e.Stats.Changes, asked: s.asked}
	s.due, s.asked = false, false

	// A snapshot holds on to the large values that it is owed. The small ones it finds through
	// their table, wherever they are.
	e.Keyspace.BeginCompacting(func(o *object.Object) bool {
		large := e.snapshot.running.IsLarge(o)
		s.round.pinned = s.round.pinned || large
		return large
	}, &e.Stats.Compaction.Tally)
}

// compact does one step of the running round, and reports whether more is left.
func (c *Ctx) compact() (more bool) {
	e := c.Engine
	s, drain, start := &e.background.compaction, e.Keyspace.Drain(), time.Now()
	more = e.Keyspace.Compact()
	s.allowance -= time.Since(start)
	if !more {
		s.round.stuck, s.round.paced = max(s.round.spare-drain.Emptied(), 0), false
		e.Stats.Compaction.Time += time.Since(s.round.began)
	}
	return more
}

// keepResidentUnder compacts, and returns empty pages, as far as it takes to keep the arena's
// resident size within a limit. That must be well above what the blocks in use come to. It is for
// calling between commands, when no key is open, and works whether or not activedefrag is on.
func (c *Ctx) keepResidentUnder(limit int64) {
	if a := c.Engine.Keyspace.Arena(); 2*a.Resident() > limit+a.Used() || c.Engine.background.compaction.round.paced {
		c.relieve(a, limit)
	}
}

// relieve begins a round when half the room between the data and the limit is wasted. A page is
// empty only once the walk has met its last block, so nearly all the gain comes at the end. The
// round is therefore paced to end as the other half runs out, and each write pays for its share.
func (c *Ctx) relieve(a *arena.Arena, limit int64) {
	ks, s := c.Engine.Keyspace, &c.Engine.background.compaction
	if c.Loading() {
		return
	}
	// A round costs the same however little it gains. For less than this, the limit gives way.
	least := a.Used()/32 + 256<<10

	if reserved := a.Reserved(); reserved != s.reserved && (s.round.paced || 2*reserved > limit+a.Used()) {
		if !ks.Compacting() && s.round.nextCouldGain(a, least) {
			c.beginCompacting()
		}
		if ks.Compacting() {
			// Growing by more than this round will gain would leave the next one no room.
			c.keepPace(reserved, max(min(limit-reserved, s.round.spare), least))
		}
	}

	// Returning a great deal at once, after the limit has been lowered, would hold clients up.
	const mostGained = 1 << 20
	a.TrimTo(max(limit, s.resident-mostGained))
	s.reserved, s.resident = a.Reserved(), a.Resident()
}

// keepPace takes the round as far as the arena has gone through the room that it had when memory
// first ran short.
func (c *Ctx) keepPace(reserved, room int64) {
	r, drain := &c.Engine.background.compaction.round, c.Engine.Keyspace.Drain()
	reserved += drain.Emptied() // What it has gained already is for the next round to grow into.
	if !r.paced {
		r.paced, r.reserved, r.room, r.progress = true, reserved, room, min(drain.Progress(), 1)
	}
	share := float64(reserved-r.reserved) / float64(r.room)
	for (share >= 1 || drain.Progress() < r.progress+(1-r.progress)*share) && c.compact() {
		continue
	}
}

// Purge returns every empty page to the system now, and has the background empty all that it can.
// Compacting at once would hold every client up for as long as it takes to visit every key.
func (c *Ctx) Purge() {
	c.Engine.Keyspace.Arena().TrimTo(0)
	c.Engine.background.compaction.asked = true
}
