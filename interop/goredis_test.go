package interop

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGoRedis(t *testing.T) {
	for name, scenario := range map[string]func(*testing.T, *redis.Client){
		"handshake": goRedisHandshake,
		"strings":   goRedisStrings,
		"pipeline":  goRedisPipeline,
		"pool":      goRedisPool,
		"scan":      goRedisScan,
		"command":   goRedisCommand,
		"xinfo":     goRedisStreamInfo,
		"consumer":  goRedisBlockingConsumer,
		"watch":     goRedisWatch,
		"script":    goRedisScript,
		"pubsub":    goRedisPubSub,
	} {
		for _, protocol := range []int{2, 3} {
			t.Run(fmt.Sprintf("%s/resp%d", name, protocol), func(t *testing.T) {
				scenario(t, startServer(t).client(t, protocol))
			})
		}
	}
}

// expect checks that a command succeeded with this result.
func expect[T any](t *testing.T, want T, cmd interface{ Result() (T, error) }) {
	t.Helper()
	got, err := cmd.Result()
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

// distinct sorts keys and drops the repeats that a scan is allowed.
func distinct(keys []string) []string { return slices.Compact(slices.Sorted(slices.Values(keys))) }

func goRedisHandshake(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	// go-redis falls back to RESP2 in silence, but only RESP3 has maps.
	setting, err := client.Do(ctx, "CONFIG", "GET", "databases").Result()
	require.NoError(t, err)
	assert.Equal(t, client.Options().Protocol == 3, toTree(setting).fields != nil)

	info, err := client.InfoMap(ctx).Result()
	require.NoError(t, err)
	assert.Regexp(t, `^[7-9]\.\d+\.\d+$`, info["Server"]["redis_version"])
	assert.Equal(t, "0", info["Persistence"]["loading"])

	named := redis.NewClient(&redis.Options{
		Addr: client.Options().Addr, Protocol: client.Options().Protocol, ReadTimeout: patience, ClientName: "worker", DB: 3,
	})
	t.Cleanup(func() { assert.NoError(t, named.Close()) })
	expect(t, "worker", named.ClientGetName(ctx))
	expect(t, "OK", named.Set(ctx, "k", "v", 0))
	expect(t, 0, client.Exists(ctx, "k"))
}

func goRedisStrings(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	require.ErrorIs(t, client.Get(ctx, "k").Err(), redis.Nil)
	large := strings.Repeat("\x00\r\n\xff", 1<<20)
	expect(t, "OK", client.Set(ctx, "k", large, time.Hour))
	expect(t, large, client.Get(ctx, "k"))
	expect(t, false, client.SetNX(ctx, "k", "other", time.Minute))
	assert.InDelta(t, time.Hour, client.TTL(ctx, "k").Val(), float64(patience))

	expect(t, 5, client.IncrBy(ctx, "n", 5))
	expect(t, 5.25, client.IncrByFloat(ctx, "n", 0.25))
	require.EqualError(t, client.Incr(ctx, "n").Err(), "ERR value is not an integer or out of range")

	expect(t, "OK", client.MSet(ctx, "a", "xxabc", "b", "abc"))
	expect(t, []any{"xxabc", nil}, client.MGet(ctx, "a", "missing"))
	expect(t, &redis.LCSMatch{Len: 3, Matches: []redis.LCSMatchedPosition{
		{Key1: redis.LCSPosition{Start: 2, End: 4}, Key2: redis.LCSPosition{Start: 0, End: 2}},
	}}, client.LCS(ctx, &redis.LCSQuery{Key1: "a", Key2: "b", Idx: true}))
}

func goRedisPipeline(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	pipeline := client.Pipeline()
	failing := pipeline.Rename(ctx, "missing", "other")
	counts := make([]*redis.IntCmd, 20_000)
	for i := range counts {
		counts[i] = pipeline.Incr(ctx, "n")
	}
	_, err := pipeline.Exec(ctx)
	require.EqualError(t, err, "ERR no such key")
	require.Equal(t, err, failing.Err())
	for i, count := range counts {
		require.Equal(t, int64(i+1), count.Val())
	}
}

func goRedisPool(t *testing.T, client *redis.Client) {
	contend(t, 10, 200, func() error { return client.Incr(t.Context(), "n").Err() })
	expect(t, "2000", client.Get(t.Context(), "n"))
}

// goRedisScan checks that a scan finds every key that was there throughout, while the table grows.
func goRedisScan(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	var want, got []string
	for i := range 500 {
		want = append(want, fmt.Sprint("old:", i))
		expect(t, "OK", client.Set(ctx, want[i], i, 0))
	}
	keys := client.Scan(ctx, 0, "old:*", 20).Iterator()
	for key := range keys.Vals(ctx) {
		got = append(got, key)
		expect(t, "OK", client.MSet(ctx, "a"+key, 1, "b"+key, 1, "c"+key, 1, "d"+key, 1))
	}
	require.NoError(t, keys.Err())
	assert.Equal(t, distinct(want), distinct(got))
}

func goRedisCommand(t *testing.T, client *redis.Client) {
	commands, err := client.Command(t.Context()).Result()
	require.NoError(t, err)
	require.Contains(t, commands, "get")
	require.Contains(t, commands, "mset")
	assert.True(t, commands["get"].ReadOnly)
	mset := commands["mset"]
	assert.False(t, mset.ReadOnly)
	assert.Equal(t, []int8{-3, 1, -1, 2}, []int8{mset.Arity, mset.FirstKeyPos, mset.LastKeyPos, mset.StepCount})
	assert.Contains(t, mset.ACLFlags, "@string")

	expect(t, []redis.KeyFlags{{Key: "k", Flags: []string{"RO", "access"}}},
		client.CommandGetKeysAndFlags(t.Context(), "get", "k"))
}
