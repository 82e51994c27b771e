package arena

import "encoding/binary"

// A Ref names a block. The zero Ref names none.
//
// Its 40 bits are a page number of 27 and a slot of 13, which is 8 TB in pages of 64 KB.
type Ref uint64

// RefSize is the number of bytes in a stored Ref.
const RefSize = 5

const (
	slotBits = 13
	maxPages = 1 << (8*RefSize - slotBits)
)

func makeRef(id pageID, slot uint16) Ref { return Ref(id)<<slotBits | Ref(slot) }

func (r Ref) page() pageID { return pageID(r >> slotBits) }
func (r Ref) slot() int    { return int(r & (1<<slotBits - 1)) }

// LoadRef reads the Ref stored at the start of b.
func LoadRef(b []byte) Ref {
	return Ref(b[4])<<32 | Ref(binary.LittleEndian.Uint32(b))
}

// Store writes r at the start of b.
func (r Ref) Store(b []byte) {
	b[4] = byte(r >> 32)
	binary.LittleEndian.PutUint32(b, uint32(r))
}
