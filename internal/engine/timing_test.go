package engine_test

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/latency"
)

// The handler sets the pace, so a busy machine can add slow calls but not hide one.
func TestASlowCallAmongBriefOnesIsLoggedWithItsOwnArguments(t *testing.T) {
	const long = 12 * time.Millisecond
	work := engine.Command{Name: "work", Arity: 2, Run: func(c *engine.Ctx) error {
		if engine.Is(c.Arg(1), "long") {
			for time.Sleep(long); c.SharesSpan(); {
				time.Sleep(time.Millisecond) // The alarm is late.
			}
		}
		return c.Reply.OK()
	}}
	r := &rig{t: t, Engine: engine.New(engine.Options{
		Config: config.Default(), Commands: engine.NewTable(engine.Family{Commands: []engine.Command{work}}),
		Logger: slog.New(slog.DiscardHandler), Clock: clock.System{}, Arena: arena.New(),
	})}
	defer r.Close()
	var err error
	r.client, err = r.Connect(idlePeer{})
	require.NoError(t, err)

	const size = 200
	places := []int{0, 1, 30, 31, 63, 64, size - 1}
	for _, at := range places {
		requests := slices.Repeat([]string{"work short"}, size)
		requests[at] = "work long"
		r.SlowLog.Trim(0)
		r.do(requests...)
		entries := r.SlowLog.Entries()
		i := slices.IndexFunc(entries, func(entry latency.Entry) bool { return entry.Args[1] == "long" })
		require.GreaterOrEqual(t, i, 0, "at %d: %v", at, entries)
	}
	r.SettleTimes()
	stats := r.Stats.Of(r.Commands.Find([]byte("work")))
	assert.EqualValues(t, size*len(places), stats.Histogram.Len())
	assert.Greater(t, stats.Histogram.Percentile(99.9), 10*time.Millisecond)
}

func TestEveryCallIsInItsHistogramOnce(t *testing.T) {
	r := newRig(t, 1)
	var requests []string
	for _, request := range []string{"set a 1", "get a", "get", "lpush a 1", "multi", "incr n", "incr n", "exec", "eval redis.call('ping') 0"} {
		requests = append(requests, slices.Repeat([]string{request}, 50)...)
	}
	r.do(requests...)
	r.SettleTimes()
	for command := range r.Commands.All() {
		stats := r.Stats.Of(command)
		assert.Equal(t, stats.Calls, stats.Histogram.Len(), command.FullName)
	}
}
