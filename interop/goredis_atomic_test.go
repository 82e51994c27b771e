package interop

import (
	"errors"
	"strconv"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// contend has some goroutines each repeat the work, all at once. One stops at its first error.
func contend(t *testing.T, goroutines, rounds int, work func() error) {
	t.Helper()
	var running sync.WaitGroup
	for range goroutines {
		running.Go(func() {
			for range rounds {
				if !assert.NoError(t, work()) {
					return
				}
			}
		})
	}
	running.Wait()
}

func goRedisWatch(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	expect(t, "OK", client.Set(ctx, "n", 0, 0))
	increment := func(tx *redis.Tx) error {
		n, err := tx.Get(ctx, "n").Int()
		if err != nil {
			return err
		}
		_, err = tx.TxPipelined(ctx, func(p redis.Pipeliner) error { return p.Set(ctx, "n", n+1, 0).Err() })
		return err
	}
	contend(t, 8, 25, func() error {
		for {
			if err := client.Watch(ctx, increment, "n"); !errors.Is(err, redis.TxFailedErr) {
				return err
			}
		}
	})
	expect(t, "200", client.Get(ctx, "n"))
}

func goRedisScript(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	add := redis.NewScript(`return {redis.call('INCRBY', KEYS[1], ARGV[1]), KEYS[1]}`)
	expect(t, []bool{false}, add.Exists(ctx, client))
	expect[any](t, []any{int64(2), "n"}, add.Run(ctx, client, []string{"n"}, 2))
	expect(t, []bool{true}, add.Exists(ctx, client))
	require.ErrorContains(t, add.RunRO(ctx, client, []string{"n"}, 2).Err(), "Write commands are not allowed")

	const library = "#!lua name=reader\n" + `redis.register_function{
		function_name = 'read', flags = {'no-writes'}, callback = function(keys) return redis.call('GET', keys[1]) end}`
	expect(t, "reader", client.FunctionLoad(ctx, library))
	expect[any](t, "2", client.FCallRO(ctx, "read", []string{"n"}))
	expect(t, []redis.Library{{
		Name: "reader", Engine: "LUA", Functions: []redis.Function{{Name: "read", Flags: []string{"no-writes"}}},
	}}, client.FunctionList(ctx, redis.FunctionListQuery{}))
}

func goRedisPubSub(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	subscriber := client.Subscribe(ctx, "news")
	receive := func() any {
		received, err := subscriber.ReceiveTimeout(ctx, patience)
		require.NoError(t, err)
		return received
	}
	require.Equal(t, &redis.Subscription{Kind: "subscribe", Channel: "news", Count: 1}, receive())
	for i := range 100 {
		expect(t, 1, client.Publish(ctx, "news", i))
	}
	for i := range 100 {
		require.Equal(t, &redis.Message{Channel: "news", Payload: strconv.Itoa(i)}, receive())
	}
	require.NoError(t, subscriber.Ping(ctx, "alive"))
	require.Equal(t, &redis.Pong{Payload: "alive"}, receive())

	require.NoError(t, subscriber.Close())
	require.Eventually(t, func() bool {
		counts, err := client.PubSubNumSub(ctx, "news").Result()
		return err == nil && counts["news"] == 0
	}, patience, pollInterval)
}
