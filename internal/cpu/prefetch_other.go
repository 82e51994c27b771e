//go:build !(amd64 || arm64) || purego

package cpu

import "unsafe"

// Prefetch is only a hint, so without the instruction there is nothing to do.
func Prefetch(unsafe.Pointer, int) {}
