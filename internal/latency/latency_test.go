package latency

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestHistogramAgreesWithASortedList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var h Histogram
		durations := rapid.SliceOfN(rapid.Int64Range(0, int64(time.Hour)), 1, 200).Draw(t, "durations")
		for _, d := range durations {
			h.Add(time.Duration(d), 1)
		}
		slices.Sort(durations)

		percent := rapid.Float64Range(0, 100).Draw(t, "percent")
		exact := durations[max(int(math.Round(percent/100*float64(len(durations)))), 1)-1]
		require.GreaterOrEqual(t, int64(h.Percentile(percent)), exact)
		require.LessOrEqual(t, int64(h.Percentile(percent)), exact+exact/32)

		var last int64
		for bound, below := range h.Doublings() {
			want, _ := slices.BinarySearch(durations, int64(bound))
			require.EqualValues(t, want, below)
			require.Greater(t, below, last)
			last = below
		}
		require.Equal(t, h.Len(), last)
	})
}

func TestEventsKeepTheWorstOfEachRecentSecond(t *testing.T) {
	events := Events{}
	events.Add(Command, Spike{0, 900})
	for second := range int64(200) {
		for _, took := range []int64{5, 7, 6} {
			events.Add(Command, Spike{second, took})
		}
	}
	require.Equal(t, []Event{Command}, slices.Collect(maps.Keys(events)))
	h := events[Command]
	assert.Len(t, h.Spikes, 160)
	assert.Equal(t, Spike{40, 7}, h.Spikes[0])
	assert.Equal(t, Spike{199, 7}, h.Latest())
	assert.EqualValues(t, 900, h.Longest)
}

func TestAbridge(t *testing.T) {
	args := [][]byte{[]byte("mget"), []byte("abc"), []byte("d")}
	assert.Equal(t, []string{"mget", "abc", "d"}, Abridge(args, 3, 4))
	assert.Equal(t, []string{"mge... (1 more bytes)", "... (2 more arguments)"}, Abridge(args, 2, 3))
}
