package arena

// A Tail is the end of a block, from some offset on, as a buffer that can change size. The bytes
// before the offset, the head, belong to someone else and travel along when the block moves.
//
// This is how a value shares one allocation with its key without knowing about keys.
type Tail struct {
	arena *Arena
	ref   Ref
	block []byte
	start int
	owner Owner
}

// An Owner holds a reference to a block, and is told when the block moves. Both blocks hold the
// head during the call.
type Owner interface {
	Moved(from, to Ref)
}

// Open makes t the tail of a block from start on. The owner may be nil.
func (t *Tail) Open(a *Arena, ref Ref, start int, owner Owner) {
	t.arena, t.ref, t.block, t.start, t.owner = a, ref, a.Bytes(ref), start, owner
}

// Close makes t the tail of no block.
func (t *Tail) Close() { t.ref, t.block = 0, nil }

// Arena returns the arena that the block is in.
func (t *Tail) Arena() *Arena { return t.arena }

// Ref returns the block's reference, which Resize may change. It is zero if t is not open.
func (t *Tail) Ref() Ref { return t.ref }

// Block returns the head and the tail together.
func (t *Tail) Block() []byte { return t.block }

// Bytes returns the tail, up to the end of its block.
func (t *Tail) Bytes() []byte { return t.block[t.start:] }

// SetStart moves the line between the head and the tail. It moves no bytes.
func (t *Tail) SetStart(start int) { t.start = start }

// Resize makes the tail at least size bytes long, in the smallest block that will do, and
// returns it. Of the bytes that it had, the first keep are preserved. The rest are arbitrary.
func (t *Tail) Resize(size, keep int) []byte {
	if BlockSize(t.start+size) != len(t.block) {
		ref, block := t.arena.Alloc(t.start + size)
		copy(block, t.block[:min(t.start+keep, len(t.block))])
		if t.owner != nil {
			t.owner.Moved(t.ref, ref)
		}
		t.arena.Free(t.ref)
		t.ref, t.block = ref, block
	}
	return t.Bytes()
}
