package engine_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/invariants"
)

// tester is what testing.T and rapid.T have in common.
type tester interface {
	require.TestingT
	Cleanup(func())
}

// A rig is an engine with one client and a clock that stands still.
type rig struct {
	*engine.Engine
	t      tester
	clock  *clock.Manual
	client *engine.Client
	batch  engine.Batch
}

// newRig returns a rig that is checked and closed when the test ends.
func newRig(t tester, seed uint64) *rig {
	r := &rig{t: t, clock: clock.NewManual(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))}
	r.Engine = engine.New(engine.Options{
		Config: config.Default(), Commands: commands.Table(), Logger: slog.New(slog.DiscardHandler),
		Clock: r.clock, Arena: arena.New(), Seed: &seed,
	})
	t.Cleanup(func() {
		defer r.Close()
		require.NoError(t, r.Check())
	})
	var err error
	r.client, err = r.Connect(idlePeer{})
	require.NoError(t, err)
	return r
}

func encode(input []byte, args ...string) []byte {
	input = redcon.AppendArray(input, len(args))
	for _, arg := range args {
		input = redcon.AppendBulkString(input, arg)
	}
	return input
}

// pipeline encodes requests whose arguments are separated by spaces.
func pipeline(requests ...string) (input []byte) {
	for _, request := range requests {
		input = encode(input, strings.Fields(request)...)
	}
	return input
}

// run runs all of input, which it may overwrite, and appends the replies to output.
func (r *rig) run(input, output []byte) []byte {
	for r.batch.Parse(r.client, input) {
		outcome := r.Run(r.client, &r.batch, output[len(output):])
		if outcome.Close {
			require.FailNow(r.t, "the engine hung up", "after %q", outcome.Output)
		}
		input, output = input[outcome.Consumed:], append(output, outcome.Output...)
	}
	return output
}

// do runs requests as one pipeline, and returns each reply as it was encoded.
func (r *rig) do(requests ...string) []string {
	return r.split(r.run(pipeline(requests...), nil))
}

// allocatesNothing runs a pipeline a dozen times. It must succeed, and keep off the Go heap.
func (r *rig) allocatesNothing(t *testing.T, requests ...string) {
	if invariants.Enabled || raceDetector {
		t.Skip("the checks allocate, and under the race detector so does the arena")
	}
	// On a busy machine any command may seem slow, and logging that allocates.
	require.Equal(t, []string{ok}, r.do("CONFIG SET slowlog-log-slower-than -1"))
	input := pipeline(requests...)
	output := r.run(input, make([]byte, 0, engine.ReplyQuota))
	for i, reply := range r.split(output) {
		require.NotEqual(t, byte('-'), reply[0], "%s: %s", requests[i], reply)
	}
	require.Zero(t, testing.AllocsPerRun(10, func() { r.run(input, output[:0]) }), requests)
}

func (r *rig) split(output []byte) (replies []string) {
	for len(output) > 0 {
		size, _ := redcon.ReadNextRESP(output)
		if size == 0 {
			require.FailNow(r.t, "malformed reply", "%q", output)
		}
		replies, output = append(replies, string(output[:size])), output[size:]
	}
	return replies
}

func bulk(s string) string { return string(redcon.AppendBulkString(nil, s)) }

func integer(n int) string { return string(redcon.AppendInt(nil, int64(n))) }

const ok, null = "+OK\r\n", "$-1\r\n"
