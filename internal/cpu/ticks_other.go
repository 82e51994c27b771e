//go:build !(amd64 || arm64) || purego

package cpu

// Ticks reads a counter that goes up at a steady rate.
func Ticks() uint64 { return uint64(nanotime()) }
