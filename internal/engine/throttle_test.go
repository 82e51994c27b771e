package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestThrottleAsTimePasses(t *testing.T) {
	r := newRig(t, 1)
	r.clock.SetWall(time.Unix(1_800_000_000, 0))
	terse := strings.NewReplacer("*5\r\n", "", "$19\r\n", "", ":", "", "\r\n", " ")

	const oneIn10s = "CL.THROTTLE k 2 6 60"
	for i, step := range []struct {
		after          time.Duration
		request, reply string
	}{
		{0, oneIn10s, "0 3 2 -1 10"},
		{0, "GET k", "1800000010000000000"},
		{0, "PTTL k", "10000"},
		{0, oneIn10s + " 2", "0 3 0 -1 30"},
		{0, oneIn10s, "1 3 0 10 30"},
		{0, oneIn10s + " 4", "1 3 0 -1 30"},
		{0, oneIn10s + " 9223372036854775807", "1 3 0 -1 30"},

		// Seconds are rounded up from one millisecond.
		{9999 * time.Millisecond, oneIn10s, "1 3 0 1 21"},
		{time.Nanosecond, oneIn10s, "1 3 0 0 20"},
		{time.Millisecond - time.Nanosecond, oneIn10s, "0 3 0 -1 30"},

		{15 * time.Second, oneIn10s + " 0", "0 3 1 -1 15"},
		{0, oneIn10s + " -1", "0 3 2 -1 5"},
		{5001 * time.Millisecond, "EXISTS k", "0"},
		{0, oneIn10s, "0 3 2 -1 10"},

		{0, "SET k -9223372036854775808", "+OK"},
		{0, oneIn10s, "0 3 2 -1 10"},
		{0, "SET k 9223372036854775807", "+OK"},
		{0, oneIn10s, "1 3 0 7423371987 7423372007"},

		// A key outlives its bucket even if that drains within the millisecond.
		{0, "CL.THROTTLE fast 0 10000 1", "0 1 0 -1 0"},
		{99 * time.Microsecond, "CL.THROTTLE fast 0 10000 1", "1 1 0 0 0"},
		{time.Microsecond, "CL.THROTTLE fast 0 10000 1", "0 1 0 -1 0"},
	} {
		r.clock.Advance(step.after)
		reply := terse.Replace(r.do(step.request)[0])
		assert.Equal(t, step.reply+" ", reply, "step %d: %s", i, step.request)
	}
}
