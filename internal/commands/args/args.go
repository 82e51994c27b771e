// Package args parses the kinds of argument that several commands share, with Redis's errors.
package args

import (
	"fmt"
	"math"

	"miniredisd/internal/engine"
	"miniredisd/internal/number"
)

// Errors that any command may give.
const (
	ErrSyntax     = engine.Error("ERR syntax error")
	ErrNotInteger = engine.Error("ERR value is not an integer or out of range")
	ErrNotFloat   = engine.Error("ERR value is not a valid float")
	ErrNotFinite  = engine.Error("ERR increment would produce NaN or Infinity")
	ErrNoSuchKey  = engine.Error("ERR no such key")
	ErrNoSuchDB   = engine.Error("ERR DB index is out of range")
)

// Int parses a 64-bit integer.
func Int(arg []byte) (int64, error) {
	n, ok := number.ParseInt(arg)
	if !ok {
		return 0, ErrNotInteger
	}
	return n, nil
}

// IntBetween parses an integer from least to most.
func IntBetween(arg []byte, least, most int64) (int64, error) {
	n, err := Int(arg)
	if err == nil && (n < least || n > most) {
		return 0, fmt.Errorf("ERR value is out of range, value must between %d and %d", least, most)
	}
	return n, err
}

// Add returns a counter plus an increment, unless the sum overflows.
func Add(counter, increment int64) (int64, error) {
	sum := counter + increment
	if (sum < counter) != (increment < 0) {
		return 0, engine.Error("ERR increment or decrement would overflow")
	}
	return sum, nil
}

// DB parses the number of a database.
func DB(c *engine.Ctx, arg []byte) (int, error) {
	n, err := IntBetween(arg, math.MinInt32, math.MaxInt32)
	if err == nil && (n < 0 || int(n) >= c.Engine.Keyspace.Databases()) {
		return 0, ErrNoSuchDB
	}
	return int(n), err
}

// Options are the arguments that a command has yet to read. Keywords are given in lower case
// and match in any.
//
//	for options := args.Options(c.Args(3)); options.More(); {
//		switch {
//		case options.Flag("replace"):
//			replace = true
//		case options.Keyword("db", 1):
//			db, err = args.DB(c, options.Next())
//		default:
//			err = args.ErrSyntax
//		}
//		…
type Options [][]byte

// More reports whether any argument is left.
func (o *Options) More() bool { return len(*o) > 0 }

// Next takes an argument.
func (o *Options) Next() []byte {
	arg := (*o)[0]
	*o = (*o)[1:]
	return arg
}

// Flag takes the next argument if it is the keyword.
func (o *Options) Flag(keyword string) bool { return o.Keyword(keyword, 0) }

// Keyword takes the next argument if it is the keyword and at least so many values follow it.
func (o *Options) Keyword(keyword string, values int) bool {
	if len(*o) <= values || !engine.Is((*o)[0], keyword) {
		return false
	}
	*o = (*o)[1:]
	return true
}
