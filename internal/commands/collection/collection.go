// Package collection has the steps that commands on several types of collection share: counting,
// scanning, picking at random, and popping from the first of some keys.
package collection

import (
	"math"

	"miniredisd/datatypes"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/object"
)

// Len returns the handler that counts the elements of a key of some type.
func Len(t object.Type) engine.Handler {
	return func(c *engine.Ctx) error {
		switch o := c.Read(c.Arg(1)); {
		case o == nil:
			return c.Reply.Int(0)
		case o.Type() != t:
			return engine.ErrWrongType
		default:
			return c.Reply.Int(o.Collection().Len())
		}
	}
}

// OpenScan reads the key and the arguments of HSCAN, SSCAN or ZSCAN. If there is no such key, the
// scan's Reply visits nothing and, as in Redis, the options are not judged.
func OpenScan(c *engine.Ctx, t object.Type, kind args.ScanKind) (v *datatypes.Value, scan args.Scan, err error) {
	if _, err = args.ParseCursor(c.Arg(2)); err != nil {
		return nil, scan, err
	}
	if v, err = c.ReadCollection(c.Arg(1), t); v != nil {
		scan, err = args.ParseScan(c.Args(2), kind)
	}
	return v, scan, err
}

// maxRepeats is the most elements that are picked with repetition. Such a reply does not depend on
// the size of the collection, so it needs its own limit.
const maxRepeats = 10_000_000

const errOutOfRange = engine.Error("ERR value is out of range")

// ParsePick parses `key [count [keyword]]`, where a negative count allows repeats and the keyword
// asks for pairs, such as fields with their values.
func ParsePick(c *engine.Ctx, keyword string) (pick datatypes.Pick, pairs bool, err error) {
	options, count := args.Options(c.Args(2)), int64(1)
	if options.More() {
		count, err = args.IntBetween(options.Next(), -math.MaxInt64, math.MaxInt64)
	}
	switch pairs = options.Flag(keyword); {
	case err != nil:
	case count >= -maxRepeats && options.More():
		err = args.ErrSyntax
	case count < -maxRepeats, pairs && count > math.MaxInt64/2:
		err = errOutOfRange
	}
	return datatypes.Pick{Random: c.Engine.Random, Count: int(max(count, -count)), Repeats: count < 0}, pairs, err
}

// maxRepeatedBytes bounds such a reply where the elements are long.
const maxRepeatedBytes = 512 << 20

// CheckRepeats refuses a pick from so many elements if its reply can be expected to be too long.
// It asks for their total length only if there are more picks than elements, so that adding them
// up costs less than the reply.
func CheckRepeats(pick datatypes.Pick, elements int, totalLength func() int) error {
	if pick.Len(elements) > elements && totalLength()/elements > maxRepeatedBytes/pick.Count {
		return errOutOfRange
	}
	return nil
}
