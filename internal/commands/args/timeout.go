package args

import (
	"math"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/number"
)

const errTimeoutRange = engine.Error("ERR timeout is out of range")

// Timeout parses how long a command may block, in seconds that may have a fraction.
func Timeout(c *engine.Ctx, arg []byte) (time.Duration, error) {
	exact, ok := number.ParseExtended(arg) // Redis takes a wider range here than a float64 has.
	if !ok {
		return 0, engine.Error("ERR timeout is not a float or out of range")
	}
	seconds, _ := number.ParseBound(arg)
	if seconds == 0 && exact != (number.Extended{}) {
		seconds = math.Copysign(math.SmallestNonzeroFloat64, seconds)
	}
	millis := math.Ceil(seconds * 1000) // A tiny timeout must not become zero, which is for ever.
	if millis >= math.MaxInt64 {
		return 0, errTimeoutRange
	}
	return timeout(c, int64(max(millis, -1)))
}

// TimeoutMillis parses how long a command may block, in whole milliseconds.
func TimeoutMillis(c *engine.Ctx, arg []byte) (time.Duration, error) {
	millis, ok := number.ParseInt(arg)
	if !ok {
		return 0, engine.Error("ERR timeout is not an integer or out of range")
	}
	return timeout(c, millis)
}

func timeout(c *engine.Ctx, millis int64) (time.Duration, error) {
	const century = 100 * 365 * 24 * time.Hour
	if millis < 0 {
		return 0, engine.Error("ERR timeout is negative")
	}
	if millis > math.MaxInt64-c.Now.Wall.UnixMilli() {
		return 0, errTimeoutRange
	}
	return time.Duration(min(millis, century.Milliseconds())) * time.Millisecond, nil
}
