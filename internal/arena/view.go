package arena

import (
	"unsafe"

	"miniredisd/internal/invariants"
)

// At returns element i of a block that is an array of T, on the same terms as View. It is for
// the innermost loops, and checks its bounds only under the invariants tag.
func At[T any](a *Arena, ref Ref, i int) *T {
	var zero T
	p := a.pages[ref.page()]
	if invariants.Enabled {
		_ = a.Bytes(ref)[(i+1)*int(unsafe.Sizeof(zero))-1]
	}
	return (*T)(unsafe.Add(p.start, ref.slot()*p.blockSize+i*int(unsafe.Sizeof(zero))))
}

// View returns the start of b as a T, in place. T must hold no Go pointers, since the collector
// does not look inside blocks. It panics if b is too short.
func View[T any](b []byte) *T {
	var zero T
	_ = b[unsafe.Sizeof(zero)-1]
	return (*T)(unsafe.Pointer(unsafe.SliceData(b)))
}

// ViewSlice returns b as the longest slice of T that fits, on the same terms as View.
func ViewSlice[T any](b []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b))/unsafe.Sizeof(zero))
}

// SizeOf returns the number of bytes that View needs for a T.
func SizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}
