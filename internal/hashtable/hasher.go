package hashtable

import (
	"hash/maphash"

	"github.com/cespare/xxhash/v2"
)

// A Hasher hashes keys.
type Hasher struct {
	secret     maphash.Seed
	seed       uint64
	repeatable bool
}

// NewHasher returns a hasher with a random secret, so that clients cannot choose keys that collide.
func NewHasher() *Hasher { return &Hasher{secret: maphash.MakeSeed()} }

// NewRepeatableHasher returns a hasher that depends on seed alone, so that the order of a scan
// is the same in every run. It is for tests.
func NewRepeatableHasher(seed uint64) *Hasher { return &Hasher{seed: seed, repeatable: true} }

// Sum returns the hash of key.
func (h *Hasher) Sum(key []byte) uint64 {
	if h.repeatable {
		return seededSum(h.seed, key)
	}
	return maphash.Bytes(h.secret, key)
}

func seededSum(seed uint64, key []byte) uint64 {
	var digest xxhash.Digest
	digest.ResetWithSeed(seed)
	_, _ = digest.Write(key) // It never fails.
	return digest.Sum64()
}
