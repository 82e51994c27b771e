package args

import (
	"math"

	"miniredisd/internal/engine"
	"miniredisd/internal/number"
)

// MaxRandomCount is the most elements that SRANDMEMBER, HRANDFIELD or ZRANDMEMBER will pick with
// repetition. The reply does not depend on the size of the collection, so it needs its own limit.
const MaxRandomCount = 10_000_000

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

// RandomCount parses how many elements to pick at random. A negative number allows repeats.
func RandomCount(arg []byte) (n int, repeats bool, err error) {
	count, err := IntBetween(arg, -math.MaxInt64, math.MaxInt64)
	if count < -MaxRandomCount {
		err = engine.Error("ERR value is out of range")
	}
	return int(max(count, -count)), count < 0, err
}

// Double parses a floating-point number, which may be infinite.
func Double(arg []byte) (float64, error) {
	f, ok := number.ParseDouble(arg)
	if !ok {
		return 0, ErrNotFloat
	}
	return f, nil
}

// A MultiPop is the arguments of LMPOP and ZMPOP, and of their blocking forms after the timeout.
type MultiPop struct {
	Keys   [][]byte
	Second bool // the second of the two ends was chosen
	Count  int
}

// ParseMultiPop parses `numkeys key [key ...] <first | second> [COUNT count]`.
func ParseMultiPop(options Options, first, second string) (pop MultiPop, err error) {
	keys, err := AtLeast(options.Next(), 1, "ERR numkeys should be greater than 0")
	if err != nil {
		return pop, err
	}
	if keys >= int64(len(options)) {
		return pop, ErrSyntax
	}
	pop.Keys, options, pop.Count = options[:keys], options[keys:], 1
	if pop.Second = options.Flag(second); !pop.Second && !options.Flag(first) {
		return pop, ErrSyntax
	}
	if options.Keyword("count", 1) {
		count, err := AtLeast(options.Next(), 1, "ERR count should be greater than 0")
		if pop.Count = int(count); err != nil {
			return pop, err
		}
	}
	if options.More() {
		return pop, ErrSyntax
	}
	return pop, nil
}
