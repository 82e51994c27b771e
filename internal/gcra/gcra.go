// Package gcra is the generic cell rate algorithm, a rate limiter whose whole state is one time.
//
// Think of a bucket that leaks steadily. Each unit that is let through pours in one interval's
// worth, and a request that would make it overflow is refused. No timer has to do the leaking,
// because what is stored is not the level but the time at which the bucket will be empty:
//
//	now                 empty at                   now + tolerance
//	 |------ level --------|-- cost --|                  |
//
// Unlike a counter for each minute, it allows no double burst where two minutes meet.
package gcra

import (
	"errors"
	"math"
	"math/bits"
	"time"
)

// The errors. The first is worded as in redis-cell.
var (
	ErrZeroRate = errors.New("Zero rates are not supported")
	ErrRange    = errors.New("Rate or burst is out of range")
)

// A Limiter is a rate and a burst.
type Limiter struct {
	Limit     int64         // how many units may pass at once
	interval  time.Duration // for one unit to leak away
	tolerance time.Duration // for a full bucket to
}

// New returns a limiter for count units in so many seconds, which lets burst more than one pass
// at once. A full bucket must drain within the 292 years of a time.Duration.
func New(burst, count, seconds int64) (Limiter, error) {
	if count == 0 {
		return Limiter{}, ErrZeroRate
	}
	high, low := bits.Mul64(uint64(seconds), uint64(time.Second))
	if count < 0 || seconds < 0 || high >= uint64(count) || burst < -1 {
		return Limiter{}, ErrRange
	}
	interval, _ := bits.Div64(high, low, uint64(count))
	if interval == 0 {
		return Limiter{}, ErrZeroRate
	}
	limit := uint64(burst + 1)
	if max(limit, 1) > math.MaxInt64/interval {
		return Limiter{}, ErrRange
	}
	return Limiter{int64(limit), time.Duration(interval), time.Duration(interval * limit)}, nil
}

// Never is the RetryAfter of a request that passed, or that is too large ever to.
const Never = time.Duration(-1)

// A Verdict is the answer to a request.
type Verdict struct {
	Limited    bool
	Remaining  int64         // how many more units could pass now
	RetryAfter time.Duration // until the same request would pass
	Level      time.Duration // until the bucket is empty
}

// Judge answers a request for a quantity, given the bucket's level, which is not negative. A
// negative quantity gives units back.
func (l Limiter) Judge(level time.Duration, quantity int64) Verdict {
	v := Verdict{Limited: true, RetryAfter: Never, Level: level}
	if quantity <= l.Limit {
		cost := time.Duration(max(quantity, -l.Limit)) * l.interval
		if excess := level - l.tolerance; excess > -cost {
			v.RetryAfter = excess + cost
		} else {
			v.Limited, v.Level = false, max(level+cost, 0)
		}
	}
	v.Remaining = int64(max(l.tolerance-v.Level, 0) / l.interval)
	return v
}
