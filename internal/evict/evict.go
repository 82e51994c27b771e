// Package evict chooses the keys to give up when memory is short. It changes nothing: the engine
// deletes each victim, and commits that like any other change.
//
// # Sampled orders
//
// A list of the keys by last use would cost each of them two links, and each read several cache
// misses. So, as in Redis, the least recently used key is only looked for among a sample, by the
// 24 bits that every entry has anyway (see object.Meter).
//
// Redis draws five keys at random for each victim, and waits for memory at each. Here one sample
// serves sixteen victims. Its eighty entries come from neighbouring buckets and load together, and
// the best fifth of eighty is a surer choice than the best one of five.
//
//	databases --Sample--> candidates --rank--> pool of victims --Next--> engine
//
// The pool outlives the command, while entries move, change and go. So a victim is looked for in
// its table again before it is used, and is spared if it has been touched since.
//
// # Exact order
//
// The FIFO policies need no sample, as the keyspace keeps a queue for them (fifo.go).
package evict

import (
	"math"
	"math/rand/v2"

	"miniredisd/internal/arena"
	"miniredisd/internal/config"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

// A Victim is an entry to evict. It is good until the keyspace changes.
type Victim struct {
	DB   *keyspace.DB
	Ref  arena.Ref
	Hash uint64
}

// A Chooser picks victims by one policy.
type Chooser struct {
	order    config.Order
	volatile bool
	samples  int
	meter    *object.Meter
	random   *rand.Rand

	pool []pooled // the best last

	// Scratch space.
	refs  []arena.Ref
	runs  []run
	entry object.Object
}

// pooled is a victim as it was when it was chosen.
type pooled struct {
	db       int
	ref      arena.Ref
	hash     uint64
	access   uint32
	deadline int64
}

// New returns a chooser for some settings.
func New(settings config.Eviction, meter *object.Meter, random *rand.Rand) *Chooser {
	policy := settings.MaxMemoryPolicy
	return &Chooser{
		order: policy.Order(), volatile: policy.Volatile(), samples: settings.MaxMemorySamples,
		meter: meter, random: random,
	}
}

// MeasureFor returns what a policy needs the access field to hold.
func MeasureFor(policy config.Policy) object.Measure {
	switch policy.Order() {
	case config.ByChange:
		return object.LastChange
	case config.ByFrequency:
		return object.Frequency
	case config.ByCreation:
		return object.Place
	default:
		return object.LastUse
	}
}

// Next does a bounded amount of work towards a victim, and returns it if it has found one. It
// reports false if the policy allows no key to be evicted.
func (c *Chooser) Next(ks *keyspace.Keyspace) (v Victim, possible bool) {
	if v = c.takeFromPool(ks); v.DB != nil {
		return v, true
	}
	switch c.order {
	case "":
		return Victim{}, false
	case config.ByCreation:
		return c.oldest(ks)
	default:
		possible = c.sample(ks)
		return c.takeFromPool(ks), possible
	}
}

func (c *Chooser) addToPool(db *keyspace.DB, o *object.Object, hash uint64) {
	c.pool = append(c.pool, pooled{db.Index(), o.Ref(), hash, o.Access(), o.Deadline()})
	o.PrefetchString() // Freeing a block writes to it.
}

func (c *Chooser) takeFromPool(ks *keyspace.Keyspace) Victim {
	for last := len(c.pool) - 1; last >= 0; last-- {
		p := c.pool[last]
		c.pool = c.pool[:last]
		if db := ks.DB(p.db); db.Holds(p.hash, p.ref) {
			if db.Peek(&c.entry, p.ref); c.entry.Access() == p.access && c.entry.Deadline() == p.deadline {
				return Victim{db, p.ref, db.Hash(p.ref)}
			}
		}
	}
	return Victim{}
}

// none is a serial number or rank after all others.
const none = math.MaxUint64
