package cpu

import "unsafe"

// PrefetchByte is Prefetch for one byte, for packages that may not use unsafe.
func PrefetchByte(b *byte) { Prefetch(unsafe.Pointer(b), 1) }
