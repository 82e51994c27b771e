package engine_test

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/clock"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/snapshot"
	"miniredisd/persist/rdb"
)

// A capture is a snapshot's destination in memory.
type capture struct {
	bytes.Buffer
	over bool
	err  error
}

func (*capture) Commit() error { return nil }
func (*capture) Abort()        {}

func (r *rig) capture() *capture {
	file := new(capture)
	r.Locked(func(c *engine.Ctx) {
		c.StartSnapshot(file, func(_ *engine.Ctx, err error) { file.over, file.err = true, err })
	})
	return file
}

func newDebugRig(t tester, seed uint64) *rig {
	r := newRig(t, seed)
	settings := *r.Config()
	settings.EnableDebugCommand = config.Anyone
	r.SetConfig(settings)
	return r
}

// describe lists every key with a digest of its value and its deadline.
func (r *rig) describe() (keys []string) {
	for db := range snapshotDBs {
		r.do("SELECT " + strconv.Itoa(db))
		for _, name := range snapshotKeys() {
			keys = append(keys, fmt.Sprint(db, name, r.do("PEXPIRETIME "+name, "DEBUG DIGEST-VALUE "+name)))
		}
	}
	return append(keys, r.do("DEBUG DIGEST")...)
}

// restored returns what a file holds, as of the time when it was begun.
func restored(t *testing.T, file *capture, then clock.Reading) []string {
	r := newDebugRig(t, 99)
	r.clock.Advance(time.Duration(then.Expiry-r.clock.Read().Expiry) * time.Millisecond)
	r.Locked(func(c *engine.Ctx) {
		_, err := rdb.Load(bufio.NewReader(file), r.Keyspace, rdb.LoadOptions{Config: r.Config(), Now: c.Now})
		require.NoError(t, err)
	})
	return r.describe()
}

const snapshotDBs = 3

func snapshotKeys() []string {
	return strings.Fields("string hash set zset list stream hll s0 s1 s2 s3 h0 h1 z0 z1 l0 l1")
}

// fillLarge makes a value of each type that a snapshot writes in steps.
func (r *rig) fillLarge() {
	pad := strings.Repeat("x", 900)
	var requests []string
	for i := range 200 {
		element := pad + strconv.Itoa(i)
		requests = append(requests, "APPEND string "+element, "SADD set "+element, "ZADD zset 1 "+element,
			"RPUSH list "+element, "XADD stream * f "+element, fmt.Sprintf("HSET hash f%d %s", i, element))
	}
	for i := range 1000 {
		requests = append(requests, fmt.Sprintf("HSET hash g%d v", i))
	}
	r.do(requests...)
}

func randomChange(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	key, db := pick(snapshotKeys()...), strconv.Itoa(random.IntN(snapshotDBs))
	n := strconv.Itoa(random.IntN(3000))
	if random.IntN(150) == 0 {
		return pick("FLUSHDB", "FLUSHALL", "SWAPDB 0 "+db, "DEBUG POPULATE 1500")
	}
	return pick(
		"SET key:"+n+" "+strings.Repeat("v", 1+random.IntN(60)), "DEL key:"+n+" key:1"+n, "INCR s0", "APPEND s1 "+n,
		"SELECT "+db, "DEL "+key, "PEXPIRE "+key+" "+n, "PERSIST "+key, "MOVE "+key+" "+db,
		"RENAME "+key+" "+pick(snapshotKeys()...), "COPY "+key+" s2 REPLACE", "GET "+key, "SCAN "+n,
		"HSET "+pick("hash", "h0", "h1")+" f"+n+" v", "HPEXPIRE "+pick("hash", "h0")+" "+n+" FIELDS 2 f1 f"+n, "HRANDFIELD hash",
		"ZADD "+pick("zset", "z0")+" "+n+" m"+n, "ZUNIONSTORE z1 2 z0 zset", "SPOP set", "LMOVE list l0 LEFT RIGHT",
		"LRANGE list 50 60", "RPUSH l1 "+n, "XADD stream MAXLEN 150 * f v", "SETRANGE string "+n+" y", "PFADD hll "+n, "PFCOUNT hll",
	)
}

func TestASnapshotIsOneInstantWhateverHappensMeanwhile(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			r, random := newDebugRig(t, seed), rand.New(rand.NewPCG(seed, 1))
			r.do(fmt.Sprint("CONFIG SET list-compress-depth ", seed%2, " rdbcompression ", map[bool]string{true: "yes", false: "no"}[seed == 0]))
			for round := range 3 {
				r.do("DEBUG POPULATE 1500", "DEL string hash set zset list stream")
				r.fillLarge()
				for range 12 {
					r.do(randomChange(random))
				}
				want, then := r.describe(), r.clock.Read()
				cancel := seed%4 == 3 && round == 1

				file := r.capture()
				for step := 0; step < 400 && !file.over; step++ {
					r.do(randomChange(random), randomChange(random))
					r.clock.Advance(time.Duration(random.IntN(40)) * time.Millisecond)
					switch {
					case step == 20 && cancel:
						r.Locked(func(c *engine.Ctx) { c.Snapshot().Cancel() })
					case step == 30:
						require.NoError(t, r.Check())
					case step%8 == 0:
						r.Locked(func(c *engine.Ctx) { c.Snapshot().Step() })
					case step%50 == 49:
						r.Maintain()
					}
				}
				r.Locked(func(c *engine.Ctx) { _ = c.FinishSnapshot() })

				if cancel {
					require.ErrorIs(t, file.err, snapshot.ErrCancelled)
				} else {
					require.NoError(t, file.err)
					require.Equal(t, want, restored(t, file, then))
				}
				require.NoError(t, r.Check())
			}
		})
	}
}

func TestOnlyAWriteToALargeValueWaitsForTheSnapshot(t *testing.T) {
	r := newDebugRig(t, 1)
	r.do("DEBUG POPULATE 2000", "DEBUG POPULATE 1 large 3000000", "CONFIG SET rdbcompression no")
	file := r.capture()

	input := pipeline("STRLEN large:0", "SET key:1 v", "APPEND large:0 x")
	require.True(t, r.batch.Parse(r.client, input))
	outcome := r.Run(r.client, &r.batch, nil)
	require.True(t, outcome.PutOff)
	require.Equal(t, integer(3000000)+ok, string(outcome.Output))

	require.Equal(t, integer(3000001), string(r.run(input[outcome.Consumed:], nil)))
	r.Locked(func(c *engine.Ctx) {
		done, total := c.Snapshot().Progress()
		require.Equal(t, []int{2, 2001}, []int{done, total}, "it waited for its own key only")
	})
	require.False(t, file.over)
}

func TestLargeValuesThatExpireOrAreFlushedStillReachTheSnapshot(t *testing.T) {
	r := newDebugRig(t, 1)
	r.fillLarge()
	r.do("PEXPIRE string 10", "PEXPIRE list 10", "HPEXPIRE hash 10 FIELDS 1 f1")
	want, then := r.describe(), r.clock.Read()
	file := r.capture()

	r.clock.Advance(time.Second)
	r.do("SELECT 0")
	require.Equal(t, []string{integer(0), ok, null, ok}, r.do("EXISTS string list", "SET list new", "HGET hash f1", "FLUSHALL SYNC"))
	require.NoError(t, r.Check())
	r.Locked(func(c *engine.Ctx) { require.NoError(t, c.FinishSnapshot()) })

	require.Equal(t, want, restored(t, file, then))
	require.NoError(t, r.Check())
	require.Zero(t, r.Keyspace.Arena().Used())
}
