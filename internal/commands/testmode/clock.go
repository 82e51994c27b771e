package testmode

import (
	"fmt"
	"time"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
)

const (
	// lastInstant ends the year 9999, in milliseconds. A hash field's deadline cannot be much later.
	lastInstant = 253402300799999
	// longestSpan is 100 years in milliseconds, well within a time.Duration.
	longestSpan = 36525 * 24 * 60 * 60 * 1000
)

func setClock(c *engine.Ctx, test *engine.TestMode) error {
	var err error
	switch action, amounts := c.Arg(2), c.Args(3); {
	case len(amounts) == 0 && engine.Is(action, "freeze"):
		test.Clock.Freeze()
	case len(amounts) == 0 && engine.Is(action, "resume"):
		test.Clock.Resume()
	case len(amounts) == 0 && engine.Is(action, "reset"):
		test.Clock.Resume()
		test.Clock.SetWall(time.Now())
	case len(amounts) == 1 && engine.Is(action, "advance"):
		err = advance(c, test, amounts[0])
	case len(amounts) == 1 && engine.Is(action, "set"):
		err = setDate(test, amounts[0])
	default:
		err = args.ErrSyntax
	}
	if err != nil {
		return err
	}
	c.ReadClock() // For the rest of the batch.
	return c.Reply.OK()
}

func advance(c *engine.Ctx, test *engine.TestMode, arg []byte) error {
	span, err := parseSpan(arg)
	if err != nil {
		return err
	}
	if max(c.Now.Expiry, c.Now.Wall.UnixMilli())+span.Milliseconds() > lastInstant {
		return engine.Error("ERR the clock cannot go past the year 9999")
	}
	test.Clock.Advance(span)
	c.ExpireDue()
	return nil
}

func setDate(test *engine.TestMode, arg []byte) error {
	date, ok := number.ParseInt(arg)
	if !ok || date < 0 || date > lastInstant {
		return fmt.Errorf("ERR the time must be whole milliseconds since 1970, from 0 to %d (the year 9999)", int64(lastInstant))
	}
	test.Clock.SetWall(time.UnixMilli(date))
	return nil
}

func parseSpan(arg []byte) (time.Duration, error) {
	span, ok := number.ParseInt(arg)
	if !ok || span < 0 || span > longestSpan {
		return 0, fmt.Errorf("ERR the amount must be whole milliseconds, from 0 to %d (100 years)", int64(longestSpan))
	}
	return time.Duration(span) * time.Millisecond, nil
}
