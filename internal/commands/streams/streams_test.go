package streams_test

import (
	"log/slog"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/invariants"
)

// start returns a function that runs requests on a new engine.
func start(t testing.TB, now clock.Clock) (run func(input []byte) []byte) {
	e := engine.New(engine.Options{
		Config: config.Default(), Commands: commands.Table(), Logger: slog.Default(), Clock: now, Arena: arena.New(),
	})
	t.Cleanup(e.Close)
	client, _ := e.Connect()
	var batch engine.Batch
	var replies []byte
	return func(input []byte) []byte {
		for batch.Parse(client, input) {
			outcome := e.Run(client, &batch, replies[:0])
			input, replies = input[outcome.Consumed:], outcome.Output
		}
		return replies
	}
}

func request(line string) []byte {
	words := strings.Fields(line)
	text := "*" + strconv.Itoa(len(words)) + "\r\n"
	for _, word := range words {
		text += "$" + strconv.Itoa(len(word)) + "\r\n" + word + "\r\n"
	}
	return []byte(text)
}

func TestIDsFollowWallTimeAndNeverGoBack(t *testing.T) {
	now := clock.NewManual(time.UnixMilli(5000))
	run := start(t, now)
	for _, step := range []struct {
		wall int64
		want string
	}{{5000, "5000-0"}, {5000, "5000-1"}, {7000, "7000-0"}, {6000, "7000-1"}, {-1, "7000-2"}} {
		now.SetWall(time.UnixMilli(step.wall))
		require.Equal(t, "$6\r\n"+step.want+"\r\n", string(run(request("XADD s * f v"))))
	}
}

func TestOrdinaryCommandsDoNotAllocate(t *testing.T) {
	if invariants.Enabled {
		t.Skip("the checks allocate")
	}
	run := start(t, clock.System{})
	run(request("XGROUP CREATE s g 0 MKSTREAM"))
	for _, line := range []string{
		"XADD s 1-* f v", "XADD s * f v g 12", "XADD t MAXLEN ~ 10 * f v", "XRANGE s - + COUNT 3", "XREVRANGE s + (1-1 COUNT 3",
		"XREAD COUNT 2 STREAMS s 1-5", "XREADGROUP GROUP g c COUNT 1 STREAMS s >", "XREADGROUP GROUP g c COUNT 2 STREAMS s 0",
		"XPENDING s g - + 2", "XCLAIM s g d 0 1-1", "XAUTOCLAIM s g d 0 - COUNT 2", "XACK s g 1-1 1-2", "XDEL s 1-1", "XTRIM s MAXLEN 5",
	} {
		input := request(line)
		require.NotEqual(t, byte('-'), run(input)[0], line)
		require.Zero(t, testing.AllocsPerRun(50, func() { run(input) }), line)
	}
}
