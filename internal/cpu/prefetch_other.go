//go:build !(amd64 || arm64) || purego

package cpu

// Prefetch is only a hint, so without the instruction there is nothing to do.
func Prefetch([]byte) {}
