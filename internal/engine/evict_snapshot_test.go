package engine_test

import (
	"bufio"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/engine"
	"miniredisd/persist/rdb"
)

// A cache is a model of database 0, which learns what is evicted only from the events.
type cache map[string]string

func (c cache) KeyChanged(_ int, name []byte, event engine.Event) {
	if event == "evicted" {
		delete(c, string(name))
	}
}

// change makes one random change to a rig and to the model. Values are up to a size.
func (c cache) change(r *rig, random *rand.Rand, size int) {
	name, value := "k"+strconv.Itoa(random.IntN(4000)), strings.Repeat(string(rune('a'+random.IntN(26))), 1+random.IntN(size))
	switch choice := random.IntN(3000); {
	case choice == 0:
		r.do("FLUSHDB ASYNC")
		clear(c)
	case choice < 200:
		r.do("DEL " + name)
		delete(c, name)
	case choice < 500:
		r.do("MULTI", "APPEND "+name+" "+value, "EXPIRE "+name+" 999", "EXEC")
		c[name] += value
	default:
		require.Equal(r.t, []string{ok}, r.do("SET "+name+" "+value+" EX 999"))
		c[name] = value
	}
}

func (r *rig) strings() cache {
	all := cache{}
	r.Locked(func(c *engine.Ctx) {
		for o := range c.All(r.Keyspace.DB(0)) {
			all[string(o.Key())] = string(o.Text())
		}
	})
	return all
}

func TestEvictionAndCompactionDuringASnapshotAgreeWithAModel(t *testing.T) {
	// The other policies differ from these only in how they rank a sample.
	for seed, policy := range []string{"allkeys-lru", "volatile-ttl", "volatile-fifo"} {
		t.Run(policy, func(t *testing.T) {
			r, random, model := newRig(t, uint64(seed)), rand.New(rand.NewPCG(uint64(seed), 3)), cache{}
			r.Observe(model)
			journal := r.startTape()
			r.do("CONFIG SET maxmemory-policy "+policy, "SET large "+strings.Repeat("x", 200_000)+" EX 9")
			model["large"] = strings.Repeat("x", 200_000)
			for i := range 4000 {
				name := "k" + strconv.Itoa(i)
				r.do("SET " + name + " " + strings.Repeat("v", 90) + " EX 99")
				model[name] = strings.Repeat("v", 90)
			}
			r.limitTo(r.used())

			want, file := maps.Clone(model), r.capture()
			for step := range 1500 {
				model.change(r, random, 50+step)
				if step%10 == 0 {
					r.moveEverything()
				}
				switch {
				case step%100 == 99:
					r.Locked(func(c *engine.Ctx) { c.Snapshot().Step() })
				case step%700 == 0:
					require.NoError(t, r.Check())
				}
			}
			require.False(t, file.over)
			require.Greater(t, r.Stats.EvictedKeys, int64(100))
			require.Greater(t, r.Stats.Compaction.BlocksMoved, int64(2000))
			require.True(t, maps.Equal(model, r.strings()), "the data")
			r.Locked(func(c *engine.Ctx) { require.NoError(t, c.FinishSnapshot()) })

			loaded := newRig(t, 1)
			loaded.Locked(func(c *engine.Ctx) {
				_, err := rdb.Load(bufio.NewReader(file), loaded.Keyspace, rdb.LoadOptions{Config: r.Config(), Now: c.Now})
				require.NoError(t, err)
			})
			require.True(t, maps.Equal(want, loaded.strings()), "the snapshot")

			replica := newRig(t, 1)
			replayer := replica.NewReplayer()
			for _, entry := range journal.entries {
				require.NoError(t, replayer.Run(entry.args))
			}
			require.True(t, maps.Equal(model, replica.strings()), "the journal")
		})
	}
}
