package cpu

import (
	"hash/crc64"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFoldKeepsTheChecksum(t *testing.T) {
	random, data := rand.NewChaCha8([32]byte{}), make([]byte, 700)
	_, _ = random.Read(data)
	for _, polynomial := range []uint64{crc64.ECMA, 0x95ac9329ac4bc9b5} {
		folder, table := NewCRCFolder(polynomial), crc64.MakeTable(polynomial)
		for start := range data {
			b, crc := data[start:], random.Uint64()
			if folded, done := folder.Fold(crc, b); done > 0 {
				require.Equal(t, crc64.Update(^crc, table, b[:done]), crc64.Update(^uint64(0), table, folded[:]), len(b))
			}
		}
	}
}
