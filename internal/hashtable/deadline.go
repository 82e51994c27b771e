package hashtable

import (
	"math"

	"miniredisd/internal/arena"
)

// Entries may have deadlines, and the table can find those that have passed without an index of
// them. Each segment and each chain remembers a time before which nothing in it is due. Giving
// an entry a deadline lowers those two bounds; removing one leaves them too low, which costs one
// needless look. A sweep skips whatever cannot be due, and makes exact the bounds it looks under.
//
// Redis keeps a second table of the keys with deadlines and samples it at random, which costs
// memory for each key and is slow to find a few due keys among many.

const (
	// Never is the deadline of an entry that has none.
	Never = math.MaxInt64
	// Latest is the last deadline that counts as one.
	Latest = Never - 1
)

// A mark is a deadline in milliseconds, rounded down to about a second to fit a bucket's four
// spare bytes.
type mark uint32

const (
	markShift = 10
	noMark    = mark(math.MaxUint32)
)

func markOf(deadline int64) mark {
	if deadline == Never {
		return noMark
	}
	return mark(min(max(deadline>>markShift, 0), int64(noMark-1)))
}

func (m mark) time() int64 { return int64(m) << markShift }

// NoteDeadline records that the entry with a hash has been given a deadline.
func (t *Table) NoteDeadline(hash uint64, deadline int64) {
	if deadline == Never {
		return
	}
	index := t.index(hash)
	s, b := t.segmentOf(index), t.bucketAt(index)
	s.due, b.due = min(s.due, deadline), min(b.due, markOf(deadline))
	s.timed |= 1 << (uint(index) % segmentLen / groupLen)
}

// Sweep looks for the first segment from the cursor on that may hold entries with deadlines
// before now, and appends those entries. The caller must remove each, or note a deadline for it
// again. A pass starts with cursor zero and is over when zero comes back.
func (t *Table) Sweep(cursor int, now int64, due []arena.Ref) (next int, _ []arena.Ref) {
	return t.SweepSome(cursor, now, math.MaxInt, due)
}

// SweepSome is Sweep that stops within the segment once it has enough entries. Only a look at the
// whole of a segment can raise its bound, so that is left to the next pass.
func (t *Table) SweepSome(cursor int, now int64, enough int, due []arena.Ref) (next int, _ []arena.Ref) {
	for ; cursor < t.buckets; cursor = next {
		s := t.segmentOf(cursor)
		if next = cursor - cursor%segmentLen + segmentLen; s.due >= now {
			continue
		}
		bound := int64(Never)
		for index := cursor; index < min(next, t.buckets); index++ {
			if len(due) >= enough {
				return index, due
			}
			var earliest int64
			earliest, due = t.sweepChain(arena.At[bucket](t.Arena, s.buckets, index%segmentLen), now, due)
			bound = min(bound, earliest)
		}
		if cursor%segmentLen == 0 {
			s.due = bound
		}
		return next, due
	}
	return 0, due
}

func (t *Table) sweepChain(b *bucket, now int64, due []arena.Ref) (earliest int64, _ []arena.Ref) {
	if b.due.time() >= now {
		return b.due.time(), due
	}
	earliest = Never
	var room chainRoom
	for _, ref := range t.appendChain(room[:0], b) {
		if deadline := t.DeadlineOf(t.Arena.Bytes(ref)); deadline < now {
			due = append(due, ref)
		} else {
			earliest = min(earliest, deadline)
		}
	}
	b.due = markOf(earliest)
	return earliest, due
}

// Earliest returns a time before which no entry is due. It looks at every segment.
func (t *Table) Earliest() int64 {
	earliest := int64(Never)
	for index := 0; index < t.buckets; index += segmentLen {
		earliest = min(earliest, t.segmentOf(index).due)
	}
	return earliest
}
