//go:build (amd64 || arm64) && !purego

package cpu

import "unsafe"

// Prefetch starts loading n bytes at p into the cache and returns without waiting for it.
//
//go:noescape
func Prefetch(p unsafe.Pointer, n int)
