package cpu

// CRCBlock is the size of what CRCFolder.Fold leaves.
const CRCBlock = 64

// A CRCFolder holds two powers of x modulo a CRC-64's polynomial.
type CRCFolder [2]uint64

// NewCRCFolder returns the folder for a polynomial, given with its bits reversed as in hash/crc64.
func NewCRCFolder(polynomial uint64) *CRCFolder {
	power := func(n int) uint64 {
		p := uint64(1) << 63
		for range n {
			p = p>>1 ^ polynomial&-(p&1)
		}
		return p
	}
	// Each is one short, because a product of reversed numbers comes out shifted by one.
	return &CRCFolder{power(8*CRCBlock + 64 - 1), power(8*CRCBlock - 1)}
}

// Fold shortens the start of b to one block, whose checksum from zero is that of b[:done] from crc.
// It is only a head start: without a kernel, done is zero.
//
// A CRC is a remainder, so 16 bytes of a message may be replaced by their product with x^512
// modulo the polynomial, added to the 16 bytes that lie 512 bits further on.
func (f *CRCFolder) Fold(crc uint64, b []byte) (folded [CRCBlock]byte, done int) {
	done = foldCRCVector(&folded, f, crc, b)
	return folded, done
}
