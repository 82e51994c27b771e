package stream

import "miniredisd/internal/arena"

// A store hands out the blocks of one stream, and keeps their total. It points into the tail, so
// it is void once that is resized.
type store struct {
	*arena.Arena
	owned *int
}

func (s store) alloc(size int) (arena.Ref, []byte) {
	ref, block := s.Alloc(size)
	*s.owned += len(block)
	return ref, block
}

func (s store) free(ref arena.Ref) {
	*s.owned -= len(s.Bytes(ref))
	s.Free(ref)
}

// copyOf returns a new block of at least size bytes that starts with content.
func (s store) copyOf(content []byte, size int) arena.Ref {
	ref, block := s.alloc(size)
	copy(block, content)
	return ref
}

// resize moves the first keep bytes of a block to one of another size.
func (s store) resize(ref arena.Ref, size, keep int) arena.Ref {
	moved := s.copyOf(s.Bytes(ref)[:keep], size)
	s.free(ref)
	return moved
}

// wasteful reports whether a block is so empty that it should shrink. The wide margin keeps a
// block whose content comes and goes from moving each time.
func wasteful(used, capacity int) bool { return capacity > 256 && used < capacity/3 }

// duplicate returns a copy of a block.
func (s store) duplicate(ref arena.Ref) arena.Ref {
	block := s.Bytes(ref)
	return s.copyOf(block, len(block))
}
