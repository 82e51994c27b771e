package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/engine"
)

// moveEverything takes a round one step further, or begins one that wants every block moved.
func (r *rig) moveEverything() {
	r.Locked(func(c *engine.Ctx) {
		if !r.Keyspace.Compacting() {
			c.BeginCompacting()
			r.Keyspace.Drain().ChooseAll()
		}
		c.Compact()
	})
}

// The model is a second engine with the same seed, which neither compacts nor takes a snapshot.
func TestCompactionDuringASnapshotChangesNeitherItNorTheData(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			r, model, random := newDebugRig(t, seed), newDebugRig(t, seed), rand.New(rand.NewPCG(seed, 2))
			both := func(requests ...string) { require.Equal(t, model.do(requests...), r.do(requests...), requests) }
			r.do("CONFIG SET rdbcompression no")
			for range 2 {
				both("DEBUG POPULATE 1500", "DEL string hash set zset list stream")
				r.fillLarge()
				model.fillLarge()
				both("XGROUP CREATE stream g 0", "XREADGROUP GROUP g c COUNT 90 STREAMS stream >")
				r.moveEverything() // The snapshot begins in the middle of a round.
				want, then := model.describe(), r.clock.Read()
				require.Equal(t, want, r.describe())

				file := r.capture()
				for step := range 300 {
					both(randomChange(random))
					r.moveEverything()
					if step%4 == 0 {
						r.Locked(func(c *engine.Ctx) { c.Snapshot().Step() })
					}
					if step%100 == 50 {
						require.NoError(t, r.Check())
					}
				}
				r.Locked(func(c *engine.Ctx) { require.NoError(t, c.FinishSnapshot()) })
				require.Equal(t, want, restored(t, file, then))
				require.Equal(t, model.describe(), r.describe())
			}
			require.Greater(t, r.Stats.Compaction.BlocksMoved, int64(5000))
		})
	}
}

// thinOut makes keys with a request, and deletes nine in ten.
func (r *rig) thinOut(create, remove string, n int) {
	r.do(numbered(create, n)...)
	var removals []string
	for i, request := range numbered(remove, n) {
		if i%10 != 0 {
			removals = append(removals, request)
		}
	}
	r.do(removals...)
}

func (r *rig) spare() int64 { return r.Keyspace.Arena().Spare() }

func TestTheBackgroundCompactsEveryTypeUnnoticedAndThenRests(t *testing.T) {
	long := strings.Repeat("x", 200)
	for _, requests := range [][2]string{
		{"SET k%04d " + long, "DEL k%04d"},
		{"HSET k f%04d " + long, "HDEL k f%04d"},
		{"SADD k %04d" + long, "SREM k %04d" + long},
		{"ZADD k 1 %04d" + long, "ZREM k %04d" + long},
		{"RPUSH k%04d" + strings.Repeat(" "+long, 2), "DEL k%04d"},
		{"XGROUP CREATE k %04d" + long + " 0 MKSTREAM", "XGROUP DESTROY k %04d" + long},
		{"BF.RESERVE k%04d 0.01 200", "DEL k%04d"},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newDebugRig(t, 1)
			r.do("CONFIG SET active-defrag-ignore-bytes 100kb activedefrag no list-max-listpack-size 1")
			r.thinOut(requests[0], requests[1], 3000)
			r.clock.Advance(time.Minute)
			look := func() []string { return r.do("OBJECT IDLETIME k", "OBJECT IDLETIME k0010", "DEBUG DIGEST") }
			want, changesBefore := look(), r.Stats.Changes
			var changes journal
			r.Observe(&changes)

			r.settle()
			require.Greater(t, r.spare(), int64(300<<10), "it was switched off")
			r.do("CONFIG SET activedefrag yes")
			r.settle()
			require.Less(t, r.spare(), int64(100<<10), requests[0])
			require.Equal(t, want, look())
			require.Empty(t, changes)
			require.Equal(t, changesBefore, r.Stats.Changes)

			done := r.Stats.Compaction
			for range 10 {
				r.settle()
			}
			require.Equal(t, done, r.Stats.Compaction)
		})
	}
}

func TestWhatASnapshotHoldsIsTriedOnceAndThenAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 1)
		r.do("CONFIG SET active-defrag-ignore-bytes 100kb")
		r.thinOut("HSET k f%04d "+strings.Repeat("x", 2000), "HDEL k f%04d", 1000)
		r.capture()
		r.Locked(func(c *engine.Ctx) {
			for c.BeginCompacting(); c.Compact(); {
				continue
			}
			tried := r.Stats.Compaction
			require.Zero(t, tried.KeysMoved)
			for range 10 {
				time.Sleep(time.Second)
				require.False(t, c.CompactInBackground())
			}
			require.Equal(t, tried, r.Stats.Compaction)
			require.NoError(t, c.FinishSnapshot())
		})
		r.settle()
		require.Less(t, r.spare(), int64(100<<10))
	})
}

func TestPressureKeepsMemoryNearTheDataWhileSizesShift(t *testing.T) {
	const data, limit = 4 << 20, 6 << 20
	r, random := newRig(t, 1), rand.New(rand.NewPCG(1, 1))
	r.do("CONFIG SET activedefrag no")
	a := r.Keyspace.Arena()
	var keys []string
	for _, size := range []int{200, 500, 1500, 5000, 20000} {
		value := strings.Repeat("x", size)
		for i := range data * 3 / 2 / size {
			keys = append(keys, fmt.Sprint(size, ":", i))
			r.do("SET " + keys[len(keys)-1] + " " + value)
			for a.Used() > data {
				victim := random.IntN(len(keys))
				r.do("DEL " + keys[victim])
				keys[victim], keys = keys[len(keys)-1], keys[:len(keys)-1]
			}
			r.Locked(func(c *engine.Ctx) { c.KeepResidentUnder(limit) })
			require.LessOrEqual(t, a.Resident(), int64(limit), "at values of %d bytes", size)
		}
	}
}
