package evict

import (
	"miniredisd/internal/config"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

const (
	poolSize = 16

	// A candidate is one word, so that it compares in one instruction: its rank, and below that its
	// index in the sample.
	indexBits = 16
	maxRank   = 1<<(64-indexBits) - 2
)

// A run is the part of the sample that came from one database.
type run struct {
	db  *keyspace.DB
	end int
}

// sample fills the pool with the best of a new sample, and reports whether any key is eligible.
func (c *Chooser) sample(ks *keyspace.Keyspace) (possible bool) {
	samples := c.samples
	if c.order == config.AtRandom {
		samples = 4 // Taking every key that the hand passes would leave the table lopsided.
	}
	if !c.gather(ks, samples*poolSize) {
		return false
	}

	var best [poolSize]uint64
	for i := range best {
		best[i] = none
	}
	i := 0
	for _, r := range c.runs {
		for ; i < r.end; i++ {
			r.db.Peek(&c.entry, c.refs[i])
			insert(&best, c.rank(&c.entry)<<indexBits|uint64(i))
		}
	}

	for n := min((len(c.refs)+samples-1)/samples, poolSize); n > 0; n-- {
		index, r := int(best[n-1]&(1<<indexBits-1)), 0
		for c.runs[r].end <= index {
			r++
		}
		db, ref := c.runs[r].db, c.refs[index]
		db.Peek(&c.entry, ref)
		c.addToPool(db, &c.entry, db.Hash(ref))
	}
	return true
}

// gather takes about n entries, from each database in proportion to its eligible keys, so that it
// makes no difference to a key which one it is in. It reports whether there are any.
func (c *Chooser) gather(ks *keyspace.Keyspace, n int) bool {
	total := 0
	for db := range ks.InUse() {
		total += db.Count(c.volatile)
	}
	if total == 0 {
		return false
	}
	c.refs, c.runs = c.refs[:0], c.runs[:0]
	remainder := c.random.IntN(total) // A share of less than one entry gets its turn by chance.
	for db := range ks.InUse() {
		if remainder += n * db.Count(c.volatile); remainder >= total {
			c.refs = db.Sample(remainder/total, c.volatile, c.refs)
			c.runs = append(c.runs, run{db, len(c.refs)})
			remainder %= total
		}
	}
	return true
}

// rank is lower for an entry that should go sooner.
func (c *Chooser) rank(o *object.Object) uint64 {
	switch {
	case c.order == config.ByDeadline:
		return uint64(min(max(o.Deadline(), 0), maxRank))
	case c.order == config.AtRandom:
		return uint64(c.random.Uint32())
	case c.meter.Times():
		return uint64(c.meter.Recency(o) + object.AccessMask)
	default:
		count, idleMinutes := c.meter.Frequency(o)
		return uint64(count+1)<<32 - uint64(idleMinutes)
	}
}

// insert keeps the lowest candidates, in order. Where one belongs is a guess that the processor
// would get wrong, so it is passed along the whole row without a branch.
func insert(best *[poolSize]uint64, candidate uint64) {
	if candidate > best[poolSize-1] {
		return
	}
	for i, held := range best {
		best[i], candidate = min(held, candidate), max(held, candidate)
	}
}
