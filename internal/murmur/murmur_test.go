package murmur

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKnownHash(t *testing.T) {
	assert.Equal(t, uint64(0x53d2470a9b43b1a7), Sum64A([]byte("a"), 0xadc83b19))
}

// The SMHasher suite identifies a hash by one number, which depends on keys of every length
// below 256.
func TestVerificationValue(t *testing.T) {
	var key, hashes []byte
	for i := range 256 {
		hashes = binary.LittleEndian.AppendUint64(hashes, Sum64A(key, uint64(256-i)))
		key = append(key, byte(i))
	}
	assert.Equal(t, uint32(0x1f0d3804), uint32(Sum64A(hashes, 0)))
}
