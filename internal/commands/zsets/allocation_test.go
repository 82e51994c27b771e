package zsets_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/invariants"
)

func TestOrdinaryCommandsDoNotAllocate(t *testing.T) {
	if invariants.Enabled {
		t.Skip("the checks allocate")
	}
	e := engine.New(engine.Options{
		Config: config.Default(), Commands: commands.Table(), Logger: slog.Default(),
		Clock: clock.System{}, Arena: arena.NewOnHeap(),
	})
	defer e.Close()
	client, _ := e.Connect()
	var batch engine.Batch
	var output []byte
	run := func(input []byte) {
		batch.Parse(client, input)
		output = e.Run(client, &batch, output[:0]).Output
	}

	for _, size := range []int{100, 1000} {
		for i := range size {
			run(encode(fmt.Sprintf("ZADD z %d m%d", i, i)))
		}
		for _, request := range []string{
			"ZADD z 1.5 new", "ZINCRBY z 3 m7", "ZSCORE z m7", "ZREVRANK z m7 WITHSCORE", "ZRANGE z 0 20 REV WITHSCORES",
			"ZRANGEBYSCORE z (5 inf LIMIT 2 5", "ZLEXCOUNT z - [m5", "ZRANDMEMBER z", "ZSCAN z 0", "ZREM z new",
			"ZPOPMIN z", "ZMPOP 1 z MAX", "BZPOPMIN z 0", "ZREMRANGEBYRANK z 1 1",
		} {
			input := encode(request)
			assert.Zero(t, testing.AllocsPerRun(5, func() { run(input) }), request)
			require.NotEqual(t, byte('-'), output[0], "%s", output)
		}
	}
}

func encode(request string) []byte {
	words := strings.Fields(request)
	input := redcon.AppendArray(nil, len(words))
	for _, word := range words {
		input = redcon.AppendBulkString(input, word)
	}
	return input
}
