package args

import (
	"fmt"
	"math"

	"miniredisd/internal/engine"
	"miniredisd/object"
)

// A TimeUnit is one of the four ways to state a deadline.
type TimeUnit uint8

// The units, by the keywords that SET uses for them.
const (
	NoTime TimeUnit = iota
	EX              // seconds from now
	PX              // milliseconds from now
	EXAT            // seconds since 1970
	PXAT            // milliseconds since 1970
)

func (u TimeUnit) millis() int64 {
	if u == EX || u == EXAT {
		return 1000
	}
	return 1
}

func (u TimeUnit) relative() bool { return u == EX || u == PX }

// Deadline converts an amount of the unit to expiry time, refusing one that overflows.
func (u TimeUnit) Deadline(c *engine.Ctx, amount int64) (int64, error) {
	if u.millis() > 1 && (amount > math.MaxInt64/1000 || amount < math.MinInt64/1000) {
		return 0, errExpireTime(c)
	}
	millis := amount * u.millis()
	if !u.relative() {
		return c.Now.ToExpiry(millis), nil
	}
	if millis > math.MaxInt64-c.Now.Expiry {
		return 0, errExpireTime(c)
	}
	return c.Now.Expiry + millis, nil
}

// Amount is the reverse of Deadline, rounded to the nearest unit.
func (u TimeUnit) Amount(c *engine.Ctx, deadline int64) int64 {
	millis := deadline - c.Now.Expiry
	if !u.relative() {
		millis = c.Now.ToWall(deadline)
	}
	unit := u.millis()
	return millis/unit + (millis%unit+unit/2)/unit
}

func errExpireTime(c *engine.Ctx) error {
	return fmt.Errorf("ERR invalid expire time in '%s' command", c.Command.FullName)
}

// An Expiry is an option such as EX 10, whose number has not been judged yet.
type Expiry struct {
	Unit   TimeUnit
	Amount []byte
}

// Take reads an expiry option if one comes next. It may repeat, but not with another unit.
func (e *Expiry) Take(options *Options) bool {
	for i, keyword := range [...]string{"ex", "px", "exat", "pxat"} {
		if unit := EX + TimeUnit(i); (e.Unit == NoTime || e.Unit == unit) && options.Keyword(keyword, 1) {
			e.Unit, e.Amount = unit, options.Next()
			return true
		}
	}
	return false
}

// Given reports whether the option was there.
func (e *Expiry) Given() bool { return e.Unit != NoTime }

// Deadline returns the option in expiry time. Its amount must be positive.
func (e *Expiry) Deadline(c *engine.Ctx) (int64, error) {
	amount, err := Int(e.Amount)
	if err != nil {
		return 0, err
	}
	if amount <= 0 {
		return 0, errExpireTime(c)
	}
	return e.Unit.Deadline(c, amount)
}

// An ExpiryCondition is the options that make a new deadline depend on the old one.
type ExpiryCondition struct{ NX, XX, GT, LT bool }

// Take reads one of the options if it comes next.
func (c *ExpiryCondition) Take(options *Options) bool {
	switch {
	case options.Flag("nx"):
		c.NX = true
	case options.Flag("xx"):
		c.XX = true
	case options.Flag("gt"):
		c.GT = true
	case options.Flag("lt"):
		c.LT = true
	default:
		return false
	}
	return true
}

// Allows reports whether one deadline may replace another. No deadline is later than any.
func (c ExpiryCondition) Allows(old, deadline int64) bool {
	if old == object.NoDeadline {
		return !c.XX && !c.GT
	}
	return !c.NX && (!c.GT || deadline > old) && (!c.LT || deadline < old)
}
