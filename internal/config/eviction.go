package config

import (
	"math"
	"strings"
)

// Eviction is the memory limit and how it is kept.
type Eviction struct {
	MaxMemory        int64 // Zero is no limit.
	MaxMemoryPolicy  Policy
	MaxMemorySamples int
	EvictionTenacity int
	LFULogFactor     int
	LFUDecayTime     int // In minutes.
}

// A Policy says which keys may be evicted and in what order, as in "volatile-lru".
type Policy string

// NoEviction is the policy that refuses writes instead.
const NoEviction Policy = "noeviction"

// An Order is the second half of a policy's name.
type Order string

// The orders, by which key goes first.
const (
	ByUse       Order = "lru"    // least recently used
	ByChange    Order = "lrm"    // least recently modified
	ByFrequency Order = "lfu"    // least frequently used
	ByDeadline  Order = "ttl"    // soonest to expire
	ByCreation  Order = "fifo"   // oldest
	AtRandom    Order = "random" // any
)

// Policies lists the policies: Redis's, and then ours.
func Policies() []Policy {
	return []Policy{
		"volatile-lru", "volatile-lfu", "volatile-random", "volatile-ttl", "volatile-lrm",
		"allkeys-lru", "allkeys-lfu", "allkeys-random", "allkeys-lrm", NoEviction,
		"volatile-fifo", "allkeys-fifo",
	}
}

// Volatile reports whether the policy evicts only keys that have a deadline.
func (p Policy) Volatile() bool { return strings.HasPrefix(string(p), "volatile-") }

// Order returns the policy's order, which for NoEviction is empty.
func (p Policy) Order() Order {
	_, order, _ := strings.Cut(string(p), "-")
	return Order(order)
}

func (e *Eviction) settings() table {
	return table{
		{
			Name: "maxmemory", Default: "0",
			Doc:   "The most memory that keys and values may take; 0 is no limit.",
			value: memory(&e.MaxMemory, 0),
		},
		{
			Name: "maxmemory-policy", Default: string(NoEviction),
			Doc: "What happens at that limit: noeviction refuses writes; allkeys- or volatile- followed by " +
				"lru, lfu, lrm, fifo or random evicts keys, and so does volatile-ttl.",
			value: choice(&e.MaxMemoryPolicy, Policies()...),
		},
		{
			Name: "maxmemory-samples", Default: "5",
			Doc:   "How many keys an lru, lfu, lrm or ttl policy looks at for each that it evicts.",
			value: integer(&e.MaxMemorySamples, 1, 64),
		},
		{
			Name: "maxmemory-eviction-tenacity", Default: "10",
			Doc:   "How long a request waits for eviction before the rest is left to the background: 10 is half a millisecond, and 100 is however long it takes.",
			value: integer(&e.EvictionTenacity, 0, 100),
		},
		{
			Name: "lfu-log-factor", Default: "10",
			Doc:   "How slowly a key's frequency counter rises: at 10, some 300,000 uses take it to 255.",
			value: integer(&e.LFULogFactor, 0, math.MaxInt32),
		},
		{
			Name: "lfu-decay-time", Default: "1",
			Doc:   "How many idle minutes take one off that counter; 0 is never.",
			value: integer(&e.LFUDecayTime, 0, math.MaxInt32),
		},
	}
}
