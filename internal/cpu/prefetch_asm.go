//go:build (amd64 || arm64) && !purego

package cpu

// Prefetch starts loading b into the cache and returns without waiting for it.
//
//go:noescape
func Prefetch(b []byte)
