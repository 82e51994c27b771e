package engine_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/config"
	"miniredisd/internal/engine"
)

const outOfMemory = "-" + string(engine.ErrOutOfMemory) + "\r\n"

func (r *rig) used() int64 { return r.Keyspace.Arena().Used() }

// limitTo sets maxmemory, and waits until that has been met.
func (r *rig) limitTo(bytes int64) {
	r.do(fmt.Sprint("CONFIG SET maxmemory-eviction-tenacity 100 maxmemory ", bytes), "PING")
}

// each runs a request for each number from 0 up to n, and returns how many replies were 1.
func (r *rig) each(n int, format string) (ones int) {
	requests := make([]string, n)
	for i := range requests {
		requests[i] = fmt.Sprintf(format, i)
	}
	for _, reply := range r.do(requests...) {
		require.NotEqual(r.t, byte('-'), reply[0], reply)
		if reply == integer(1) {
			ones++
		}
	}
	return ones
}

// evictions hears of the keys that are evicted, as "database:name".
type evictions []string

func (e *evictions) KeyChanged(db int, name []byte, event engine.Event) {
	if event == "evicted" {
		*e = append(*e, strconv.Itoa(db)+":"+string(name))
	}
}

func (r *rig) watchEvictions() *evictions {
	e := new(evictions)
	r.Observe(e)
	return e
}

func TestEveryPolicyKeepsToTheLimitAndItsKeys(t *testing.T) {
	for _, policy := range config.Policies() {
		if policy == config.NoEviction {
			continue
		}
		t.Run(string(policy), func(t *testing.T) {
			r := newRig(t, 1)
			r.do("CONFIG SET maxmemory-policy " + string(policy))
			r.limitTo(60_000)
			r.each(500, "SET lasting:%d value")
			r.do("SELECT 7")
			r.each(4000, "SET passing:%d value EX 100")
			r.do("SELECT 0")

			require.InDelta(t, 57_000, r.used(), 3000)
			require.EqualValues(t, 4500-r.Keyspace.DB(0).Len()-r.Keyspace.DB(7).Len(), r.Stats.EvictedKeys)
			require.Equal(t, policy.Volatile(), r.Keyspace.DB(0).Len() == 500)
		})
	}
}

func TestARefusedWriteChangesNothing(t *testing.T) {
	for _, policy := range []string{"noeviction", "volatile-lru"} {
		r := newDebugRig(t, 1)
		r.do("DEBUG POPULATE 500", "RPUSH list a b", "CONFIG SET maxmemory-policy "+policy)
		r.limitTo(r.used() - 100)
		digest := r.do("DEBUG DIGEST")

		require.Equal(t, []string{outOfMemory, outOfMemory, outOfMemory, bulk("value:1"), ok, outOfMemory},
			r.do("SET key:1 x", "MSET a 1 b 2", "RPUSH list c", "GET key:1", "MULTI", "INCR n"))
		require.Contains(t, r.do("EXEC")[0], "EXECABORT")
		require.Equal(t, digest, r.do("DEBUG DIGEST"))

		r.clock.Advance(3 * time.Second)
		require.Contains(t, r.do("INFO stats")[0], "current_eviction_exceeded_time:3000\r")
		r.each(20, "DEL key:%d")
		require.Equal(t, []string{ok}, r.do("SET key:1 x"))
		require.Contains(t, r.do("INFO stats")[0], "total_eviction_exceeded_time:3000\r\ncurrent_eviction_exceeded_time:0\r")
	}
}

func TestSampledPoliciesKeepWhatTheyFavourEvenWithinASecond(t *testing.T) {
	for policy, favour := range map[string]string{
		"allkeys-lru": "GET hot:%d", "volatile-lfu": "GET hot:%d",
		"allkeys-lrm": "SET hot:%d w", "volatile-ttl": "EXPIRE hot:%d 9999",
	} {
		r := newRig(t, 1)
		r.do("CONFIG SET maxmemory-policy " + policy)
		r.limitTo(100_000)
		for round := range 20 {
			if round == 0 {
				r.each(200, "SET hot:%d v EX 100")
				r.each(200, "SET read:%d v EX 1")
			}
			if r.each(200, favour); policy == "allkeys-lrm" {
				r.each(200, "GET read:%d")
			}
			r.do("SELECT " + strconv.Itoa(round%3))
			r.each(500, "SET cold:"+strconv.Itoa(round)+":%d v EX "+strconv.Itoa(100+round))
			r.do("SELECT 0")
		}
		require.Equal(t, 200, r.each(200, "EXISTS hot:%d"), policy)
		require.Less(t, r.each(200, "EXISTS read:%d"), 20, policy)
	}
}

func TestAVolatilePolicyFindsTheFewKeysWithADeadline(t *testing.T) {
	r := newDebugRig(t, 1)
	r.do("DEBUG POPULATE 20000", "CONFIG SET maxmemory-policy volatile-random")
	r.each(3000, "EXPIRE key:%d 100")
	r.each(3000, "PERSIST key:%d")
	r.do("EXPIRE key:7 100", "PEXPIREAT key:8 9223372036854775807", "EXPIREAT key:9 99999999999",
		"HSET hash f v", "HEXPIRE hash 100 FIELDS 1 f")
	evicted := r.watchEvictions()

	r.limitTo(1)
	require.ElementsMatch(t, []string{"0:key:7", "0:key:8", "0:key:9"}, *evicted)
	require.Equal(t, []string{outOfMemory}, r.do("SET a b"))
}

// putsOff gives a request one turn, and reports whether it has yet to run.
func (r *rig) putsOff(request string) bool {
	require.True(r.t, r.batch.Parse(r.client, pipeline(request)))
	return r.Run(r.client, &r.batch, nil).PutOff
}

// A slowDisk takes nothing until its channel is closed.
type slowDisk struct {
	capture
	ready chan struct{}
}

func (d *slowDisk) Write(p []byte) (int, error) {
	<-d.ready
	return len(p), nil
}

func TestWritesWaitForTheDiskRatherThanPileEvictedValuesUp(t *testing.T) {
	const limit = 8 << 20
	for _, size := range []int{20_000, 200_000} {
		r, disk := newDebugRig(t, 1), &slowDisk{ready: make(chan struct{})}
		r.do("CONFIG SET maxmemory-policy allkeys-fifo rdbcompression no", fmt.Sprint("DEBUG POPULATE ", limit/size, " old ", size))
		r.limitTo(limit)
		r.Locked(func(c *engine.Ctx) { c.StartSnapshot(disk, func(*engine.Ctx, error) {}) })
		written := 0
		for ; written < limit && !r.putsOff(fmt.Sprint("SETRANGE new:", written, " ", size, " x")); written += size {
			continue
		}
		require.InDelta(t, limit/4, written, limit/8)
		require.False(t, r.putsOff("STRLEN new:0"))

		close(disk.ready)
		r.each(limit/size, "SETRANGE newer:%d "+strconv.Itoa(size)+" x")
		require.Less(t, r.used(), int64(limit+limit/2))
		r.Locked(func(c *engine.Ctx) { require.NoError(t, c.FinishSnapshot()) })
	}
}

func TestALoweredLimitIsMetInTheBackgroundWhileWritesGoOn(t *testing.T) {
	r := newDebugRig(t, 1)
	r.do("DEBUG POPULATE 5000", "CONFIG SET maxmemory-policy allkeys-lru maxmemory-eviction-tenacity 0 maxmemory 20000", "PING")
	require.InDelta(t, 16, r.Stats.EvictedKeys, 15)

	before := r.used()
	r.each(10, "SET large:%d "+strings.Repeat("x", 5000))
	r.do("DEL none")
	require.InDelta(t, before-5000, r.used(), 5000, "each write makes room for itself, and no more")

	before = r.used()
	r.do("SET huge " + strings.Repeat("x", 8000))
	evicted := r.Stats.EvictedKeys
	r.do("GET key:1")
	require.Equal(t, evicted, r.Stats.EvictedKeys, "a read does not pay")
	require.True(t, r.putsOff("EVAL return(1) 0"))
	require.InDelta(t, evicted+16, r.Stats.EvictedKeys, 15, "others get a turn")
	r.do("DEL none")
	require.LessOrEqual(t, r.used(), before)

	for r.Maintain() == 0 {
		continue
	}
	require.InDelta(t, 15_000, r.used(), 5000)
}

func TestWhatIsWaitingToBeFreedCausesNoEvictions(t *testing.T) {
	for _, during := range []string{"nothing", "a snapshot"} {
		for _, removal := range []string{"DEL set", "PEXPIRE set 1", "FLUSHDB ASYNC"} {
			r := newRig(t, 1)
			r.each(3000, "SADD set %0100d")
			r.do("CONFIG SET maxmemory-policy allkeys-lru")
			r.limitTo(r.used() + 1000)
			if during == "a snapshot" {
				if r.capture(); removal == "DEL set" {
					continue // It would wait for the snapshot to write the set.
				}
			}
			r.Locked(func(c *engine.Ctx) { c.SetMaintenance(false) })
			if removal == "PEXPIRE set 1" && during == "a snapshot" {
				r.limitTo(r.used() - 1) // It is evicted instead.
				r.do("CONFIG RESETSTAT")
			} else {
				r.do(removal)
				r.clock.Advance(time.Second)
			}
			r.do("EXISTS set", "SELECT 1")
			r.each(2000, "SET key:%d "+strings.Repeat("x", 100))
			require.Zero(t, r.Stats.EvictedKeys, "%s during %s", removal, during)
		}
	}
}

func TestTheAccessFieldSurvivesAChangeOfPolicy(t *testing.T) {
	r := newRig(t, 1)
	r.do("SET old v")
	r.clock.Advance(2 * time.Minute)
	r.do("CONFIG SET maxmemory-policy allkeys-lfu lfu-log-factor 0", "SET new v", "SET new w", "GET new")
	require.Equal(t, []string{integer(3), integer(7)}, r.do("OBJECT FREQ old", "OBJECT FREQ new"))

	r.clock.Advance(3 * time.Minute)
	require.Equal(t, []string{integer(0), integer(4)}, r.do("OBJECT FREQ old", "OBJECT FREQ new"))

	r.do("CONFIG SET maxmemory-policy allkeys-lru")
	r.clock.Advance(time.Second)
	require.Equal(t, []string{integer(301), integer(1)}, r.do("OBJECT IDLETIME old", "OBJECT IDLETIME new"))
}

func TestEvictingAllocatesNothing(t *testing.T) {
	r := newRig(t, 1)
	r.do("CONFIG SET maxmemory-policy allkeys-lru maxmemory 50000")
	var requests []string
	for i := range 3000 {
		requests = append(requests, fmt.Sprintf("SET key:%d value", i))
	}
	r.allocatesNothing(t, requests...)
	require.Greater(t, r.Stats.EvictedKeys, int64(5000))
}
