// Package murmur is Austin Appleby's MurmurHash64A. The bytes of a HyperLogLog and of a Bloom
// filter depend on their hash, and this is the one that Redis and RedisBloom use. Anyone can make
// it collide, so it is no use for a hash table.
package murmur

import "encoding/binary"

// Multiplier is the constant that mixes the bits.
const Multiplier = 0xc6a4a7935bd1e995

const shift = 47

// Sum64A hashes data, read as little-endian words on any processor.
func Sum64A(data []byte, seed uint64) uint64 {
	h := seed ^ uint64(len(data))*Multiplier
	for ; len(data) >= 8; data = data[8:] {
		word := binary.LittleEndian.Uint64(data) * Multiplier
		h = (h ^ (word^word>>shift)*Multiplier) * Multiplier
	}
	if len(data) > 0 {
		var rest uint64
		for i := len(data) - 1; i >= 0; i-- {
			rest = rest<<8 | uint64(data[i])
		}
		h = (h ^ rest) * Multiplier
	}
	h = (h ^ h>>shift) * Multiplier
	return h ^ h>>shift
}
