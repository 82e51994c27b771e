// Package throttle has CL.THROTTLE, the rate limiter of the redis-cell module.
//
// A limiter is a plain string: the Unix time in nanoseconds at which its bucket will be empty
// (see package gcra). The key expires then, since an empty bucket needs no record.
package throttle

import (
	"math"
	"strconv"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/gcra"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

// Family returns the command.
func Family() engine.Family {
	return engine.Family{Group: "cell", Commands: []engine.Command{{
		Name: "cl.throttle", Syntax: "key max_burst:int count:int period:int [quantity:int]", Since: "0.1.0",
		Summary: "Limits a rate to count in period seconds. It gives 1 if the request is refused, " +
			"the limit, what remains, and the seconds until a retry and until a full reset.",
		Arity: -5, Flags: spec.Write | spec.DenyOOM | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Access|spec.Update),
		Run: throttle,
	}}}
}

func cellError(reason string) error { return engine.Error("Cell error: Store error: " + reason) }

// parseInt allows a plus sign and leading zeros, as the module does.
func parseInt(text []byte) (int64, error) {
	n, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		const mostShown = 128
		return 0, cellError("Couldn't parse as integer: " + engine.Shown(text[:min(len(text), mostShown)]))
	}
	return n, nil
}

func parseRequest(arguments [][]byte) (limiter gcra.Limiter, quantity int64, err error) {
	numbers := [4]int64{3: 1}
	if len(arguments) > len(numbers) {
		return limiter, 0, cellError("Usage: cl.throttle <key> <max_burst> <count per period> <period> [<quantity>]")
	}
	for i, arg := range arguments {
		if numbers[i], err = parseInt(arg); err != nil {
			return limiter, 0, err
		}
	}
	if limiter, err = gcra.New(numbers[0], numbers[1], numbers[2]); err != nil {
		return limiter, 0, cellError(err.Error())
	}
	return limiter, numbers[3], nil
}

// levelOf returns how long from now the key's bucket will take to empty.
func levelOf(key *engine.Key, now int64) (time.Duration, error) {
	if err := key.Expect(object.TypeString); err != nil || !key.Exists() {
		return 0, err
	}
	emptyAt, ok := key.Int()
	if !ok {
		var err error
		if emptyAt, err = parseInt(key.Text()); err != nil {
			return 0, err
		}
	}
	return time.Duration(max(emptyAt, now) - now), nil
}

func throttle(c *engine.Ctx) error {
	limiter, quantity, err := parseRequest(c.Args(2))
	if err != nil {
		return err
	}
	key, now := c.Write(c.Arg(1)), max(c.Now.Wall.UnixNano(), 0)
	level, err := levelOf(key, now)
	if err != nil {
		return err
	}
	verdict := limiter.Judge(level, quantity)
	if int64(verdict.Level) > math.MaxInt64-now {
		return cellError(gcra.ErrRange.Error())
	}
	if verdict.Level != level {
		emptyAt := now + int64(verdict.Level)
		key.SetString(object.Int(emptyAt), c.Now.ToExpiry(emptyAt/int64(time.Millisecond)), "set")
		key.LogString()
	}

	c.Reply.Array(5)
	c.Reply.Flag(verdict.Limited)
	c.Reply.Int64(limiter.Limit)
	c.Reply.Int64(verdict.Remaining)
	c.Reply.Int64(seconds(verdict.RetryAfter))
	return c.Reply.Int64(seconds(verdict.Level))
}

// seconds rounds up, unless what is left over is less than a millisecond.
func seconds(d time.Duration) int64 {
	if d == gcra.Never {
		return -1
	}
	return (d.Milliseconds() + 999) / 1000
}
