package arena

import "unsafe"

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
