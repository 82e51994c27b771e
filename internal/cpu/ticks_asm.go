//go:build (amd64 || arm64) && !purego

package cpu

// Ticks reads a counter that goes up at a steady rate. It costs a fraction of reading a clock.
func Ticks() uint64
