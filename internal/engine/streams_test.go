package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestIDsFollowWallTimeAndNeverGoBack(t *testing.T) {
	r := newRig(t, 1)
	for _, step := range []struct {
		wall int64
		want string
	}{{5000, "5000-0"}, {5000, "5000-1"}, {7000, "7000-0"}, {6000, "7000-1"}, {-1, "7000-2"}} {
		r.clock.SetWall(time.UnixMilli(step.wall))
		require.Equal(t, []string{bulk(step.want)}, r.do("XADD s * f v"))
	}
}

func TestStreamsAllocateNothing(t *testing.T) {
	r := newRig(t, 1)
	r.do("XGROUP CREATE s g 0 MKSTREAM")
	for _, request := range []string{
		"XADD s 1-* f v", "XADD s * f v g 12", "XADD t MAXLEN ~ 10 * f v", "XRANGE s - + COUNT 3", "XREVRANGE s + (1-1 COUNT 3",
		"XREAD COUNT 2 STREAMS s 1-5", "XREADGROUP GROUP g c COUNT 1 STREAMS s >", "XREADGROUP GROUP g c COUNT 2 STREAMS s 0",
		"XPENDING s g - + 2", "XCLAIM s g d 0 1-1", "XAUTOCLAIM s g d 0 - COUNT 2", "XACK s g 1-1 1-2", "XDEL s 1-1", "XTRIM s MAXLEN 5",
	} {
		r.allocatesNothing(t, request)
	}
}
