package interop

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A history is linearizable if each operation could have happened at one instant between its call
// and its return. The operations here work on two counters, "a" and "b".
type counters struct{ a, b int64 }

// An operation is one way to use the counters, both on a server and in the model. Each returns
// what it saw of them.
type operation struct {
	name  string
	run   func(ctx context.Context, conn *redis.Client, n int64) (seen counters, err error)
	model func(state counters, n int64) (next, seen counters)
}

type call struct {
	operation
	n int64
}

func (c call) String() string { return fmt.Sprintf("%s(%d)", c.name, c.n) }

// move transfers n from a to b.
func move(state counters, n int64) (next, seen counters) {
	next = counters{state.a - n, state.b + n}
	return next, next
}

func read(state counters, _ int64) (next, seen counters) { return state, state }

// swap exchanges the counters, and adds n to one so that states do not repeat.
func swap(state counters, n int64) (next, seen counters) {
	return counters{state.b + n, state.a}, state
}

func operations() []operation {
	return []operation{
		{"MGET", func(ctx context.Context, conn *redis.Client, _ int64) (counters, error) {
			return countersIn(conn.Do(ctx, "MGET", "a", "b"))
		}, read},
		{"MSET", func(ctx context.Context, conn *redis.Client, n int64) (counters, error) {
			return counters{}, conn.MSet(ctx, "a", n, "b", -n).Err()
		}, func(_ counters, n int64) (next, seen counters) { return counters{n, -n}, counters{} }},
		{"INCRBY", func(ctx context.Context, conn *redis.Client, n int64) (counters, error) {
			a, err := conn.IncrBy(ctx, "a", n).Result()
			return counters{a: a}, err
		}, func(state counters, n int64) (next, seen counters) {
			return counters{state.a + n, state.b}, counters{a: state.a + n}
		}},
		{"transfer in MULTI", transferInMulti, move},
		{"transfer by EVAL", func(ctx context.Context, conn *redis.Client, n int64) (counters, error) {
			const script = `return {redis.call('DECRBY', KEYS[1], ARGV[1]), redis.call('INCRBY', KEYS[2], ARGV[1])}`
			return countersIn(conn.Eval(ctx, script, []string{"a", "b"}, n))
		}, move},
		{"swap under WATCH", swapUnderWatch, swap},
		{"swap by FCALL", func(ctx context.Context, conn *redis.Client, n int64) (counters, error) {
			return countersIn(conn.FCall(ctx, "swap", []string{"a", "b"}, n))
		}, swap},
	}
}

const swapLibrary = `#!lua name=counters
redis.register_function('swap', function(keys, args)
	local a, b = redis.call('GET', keys[1]), redis.call('GET', keys[2])
	redis.call('SET', keys[1], b + args[1])
	redis.call('SET', keys[2], a)
	return {a, b}
end)`

func countersIn(reply *redis.Cmd) (counters, error) {
	values, err := reply.Int64Slice()
	if err != nil {
		return counters{}, err
	}
	return counters{values[0], values[1]}, nil
}

// transferInMulti sends one command at a time, so that other clients get turns in between.
func transferInMulti(ctx context.Context, conn *redis.Client, n int64) (counters, error) {
	for _, command := range [][]any{{"MULTI"}, {"DECRBY", "a", n}, {"INCRBY", "b", n}} {
		if err := conn.Do(ctx, command...).Err(); err != nil {
			return counters{}, err
		}
	}
	return countersIn(conn.Do(ctx, "EXEC"))
}

// swapUnderWatch tries until it commits. A try that was aborted must have changed nothing.
func swapUnderWatch(ctx context.Context, conn *redis.Client, n int64) (seen counters, err error) {
	for err = redis.TxFailedErr; errors.Is(err, redis.TxFailedErr); {
		err = conn.Watch(ctx, func(tx *redis.Tx) error {
			a, errA := tx.Get(ctx, "a").Int64()
			b, errB := tx.Get(ctx, "b").Int64()
			seen = counters{a, b}
			_, err := tx.TxPipelined(ctx, func(p redis.Pipeliner) error { return p.MSet(ctx, "a", b+n, "b", a).Err() })
			return errors.Join(errA, errB, err)
		}, "a", "b")
	}
	return seen, err
}

func countersModel() porcupine.Model {
	return porcupine.Model{
		Init: func() any { return counters{} },
		Step: func(state, input, output any) (bool, any) {
			c := input.(call)
			next, seen := c.model(state.(counters), c.n)
			return seen == output.(counters), next
		},
	}
}

// recordHistory has several clients each run a seeded choice of operations, all at once.
func recordHistory(t *testing.T, s *server, seed uint64) []porcupine.Operation {
	const clients, callsEach = 6, 100
	ctx, start := t.Context(), time.Now()
	expect(t, "OK", s.client(t, 3).MSet(ctx, "a", 0, "b", 0))

	histories := make([][]porcupine.Operation, clients)
	var running sync.WaitGroup
	for id := range clients {
		// Used by one goroutine, a client keeps to one connection, as transferInMulti needs.
		conn, random, choices := s.client(t, 2+id%2), rand.New(rand.NewPCG(seed, uint64(id))), operations()
		running.Go(func() {
			for range callsEach {
				c := call{choices[random.IntN(len(choices))], 1 + random.Int64N(1_000_000)}
				called := time.Since(start)
				seen, err := c.run(ctx, conn, c.n)
				if !assert.NoError(t, err, "%v", c) {
					return
				}
				histories[id] = append(histories[id], porcupine.Operation{
					ClientId: id, Input: c, Call: int64(called), Output: seen, Return: int64(time.Since(start)),
				})
			}
		})
	}
	running.Wait()
	return slices.Concat(histories...)
}

func TestLinearizable(t *testing.T) {
	s := startServer(t)
	expect(t, "counters", s.client(t, 3).FunctionLoad(t.Context(), swapLibrary))
	for seed := range uint64(3) {
		history := recordHistory(t, s, seed)
		require.Equal(t, porcupine.Ok, porcupine.CheckOperationsTimeout(countersModel(), history, patience), "seed %d", seed)
	}
}

func TestCheckerRejectsWrongHistories(t *testing.T) {
	// A transfer of 5 is called at time 10 and returns at 20.
	for name, c := range map[string]struct {
		readAt int64
		seen   counters
		legal  bool
	}{
		"before a transfer under way": {15, counters{0, 0}, true},
		"after a transfer under way":  {15, counters{-5, 5}, true},
		"half of a transfer":          {15, counters{-5, 0}, false},
		"a stale read":                {25, counters{0, 0}, false},
	} {
		assert.Equal(t, c.legal, porcupine.CheckOperations(countersModel(), []porcupine.Operation{
			{ClientId: 0, Input: call{operation{model: move}, 5}, Call: 10, Output: counters{-5, 5}, Return: 20},
			{ClientId: 1, Input: call{operation{model: read}, 0}, Call: c.readAt, Output: c.seen, Return: c.readAt + 1},
		}), name)
	}
}
