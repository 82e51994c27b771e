package args

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
)

// ErrNotPositive is the reply to a negative count.
const ErrNotPositive = engine.Error("ERR value is out of range, must be positive")

// AtLeast parses an integer, and gives one error for anything that is not at least least.
func AtLeast(arg []byte, least int64, refusal engine.Error) (int64, error) {
	n, ok := number.ParseInt(arg)
	if !ok || n < least {
		return 0, refusal
	}
	return n, nil
}

// Double parses a floating-point number, which may be infinite.
func Double(arg []byte) (float64, error) {
	f, ok := number.ParseDouble(arg)
	if !ok {
		return 0, ErrNotFloat
	}
	return f, nil
}
