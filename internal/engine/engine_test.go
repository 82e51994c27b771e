package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/engine"
	"miniredisd/internal/invariants"
)

// numbered returns a request for each number below n.
func numbered(format string, n int) (requests []string) {
	for i := range n {
		requests = append(requests, fmt.Sprintf(format, i))
	}
	return requests
}

// settle does all the background work of the next tick. It needs the fake time of synctest.
func (r *rig) settle() {
	time.Sleep(time.Second)
	for more := true; more; {
		more = r.Maintain() <= 0
	}
}

// A journal is the changes that it has observed.
type journal []string

func (j *journal) KeyChanged(db int, name []byte, event engine.Event) {
	*j = append(*j, fmt.Sprintf("%s %s@%d", event, name, db))
}

func TestGetAndSetAllocateNothing(t *testing.T) {
	if invariants.Enabled {
		t.Skip("the checks allocate")
	}
	long := strings.Repeat("x", 1000)
	for _, set := range []string{"SET k%d value", "SET k%d 12345", "SET k%d " + long, "SET k%d value EX 100"} {
		r := newRig(t, 1)
		input := pipeline(append(numbered(set, 100), numbered("GET k%d", 120)...)...)
		output := r.run(input, make([]byte, 0, engine.ReplyQuota))
		require.Equal(t, bulk(strings.Fields(set)[2]), r.split(output)[100])
		assert.Zero(t, testing.AllocsPerRun(20, func() { r.run(input, output[:0]) }), "%.30s", set)
	}
}

func TestLargeRepliesEndABatchEarly(t *testing.T) {
	r := newRig(t, 1)
	value := strings.Repeat("x", engine.ReplyQuota)
	r.do("SET k " + value)

	// The parser gets partway through the last request, and must forget that.
	input := pipeline("GET k", "ECHO first", "MSET a 1 b 2")
	require.True(t, r.batch.Parse(r.client, input[:len(input)-3]))
	outcome := r.Run(r.client, &r.batch, nil)
	assert.Len(t, outcome.Output, len(bulk(value)))
	assert.Equal(t, bulk("first")+ok, string(r.run(input[outcome.Consumed:], nil)))
}

func TestAKeyExpiresWhenItIsNextUsed(t *testing.T) {
	r := newRig(t, 1)
	r.do(numbered("SET k%d 5 PX 100", 3)...)
	r.clock.Advance(100 * time.Millisecond)
	assert.Equal(t, []string{bulk("5"), integer(0)}, r.do("GET k0", "PTTL k0"))

	var changes journal
	r.Observe(&changes)
	r.clock.Advance(time.Millisecond)
	assert.Equal(t, []string{"*0\r\n", null, integer(1), integer(-1), bulk("k1")},
		r.do("KEYS *", "GET k0", "INCR k1", "TTL k1", "RANDOMKEY"))
	assert.Equal(t, journal{"expired k0@0", "expired k1@0", "incrby k1@0"}, changes[:3])
}

func TestKeysExpireInTheBackground(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 1)
		for _, db := range []string{"0", "15"} {
			r.do("SELECT "+db, "SET lasting v", "SET spared v PX 10", "PERSIST spared")
			r.do(numbered("SET later%d v EX 100", 100)...)
			r.do(numbered("SET sooner%d v PX 10", 9000)...) // enough for two segments
		}
		var changes journal
		r.Observe(&changes)

		for _, step := range []struct {
			wait          time.Duration
			expired, left int
		}{
			{10 * time.Millisecond, 0, 9102},
			{time.Millisecond, 9000, 102},
			{99 * time.Second, 9000, 102},
			{time.Second, 9100, 2},
		} {
			r.clock.Advance(step.wait)
			r.settle()
			assert.Equal(t, []string{integer(step.left)}, r.do("DBSIZE"))
			assert.EqualValues(t, 2*step.expired, r.Stats.ExpiredKeys)
			require.Equal(t, 2*step.expired, len(changes))
			require.NoError(t, r.Check())
		}
		assert.Contains(t, changes, "expired later7@15")
	})
}

func TestMovingWallTimeLeavesTTLsAlone(t *testing.T) {
	r := newRig(t, 1)
	r.do("SET k v EX 100")
	r.clock.SetWall(time.Unix(4_000_000_000, 0))
	assert.Equal(t, []string{integer(100), ":4000000100\r\n", integer(1), integer(7)},
		r.do("TTL k", "EXPIRETIME k", "EXPIREAT k 4000000007", "TTL k"))
}

func TestObserversHearOfEachChange(t *testing.T) {
	for request, want := range map[string]journal{
		"GET k":            nil,
		"SET k v NX":       nil,
		"INCR text":        nil,
		"DEL missing":      nil,
		"PERSIST text":     nil,
		"RENAME k k":       nil,
		"SET k v":          {"set k@0"},
		"SET k v EX 5":     {"set k@0", "expire k@0"},
		"MSET a 1 b 2":     {"set a@0", "set b@0"},
		"DECR k":           {"incrby k@0"},
		"INCRBYFLOAT k .5": {"incrbyfloat k@0"},
		"APPEND k x":       {"append k@0"},
		"SETRANGE k 1 x":   {"setrange k@0"},
		"GETDEL k":         {"del k@0"},
		"DEL k k text":     {"del k@0", "del text@0"},
		"EXPIRE k 5":       {"expire k@0"},
		"EXPIRE k -5":      {"del k@0"},
		"GETEX k PERSIST":  {"persist k@0"},
		"RENAME k text":    {"rename_from k@0", "rename_to text@0"},
		"MOVE k 3":         {"move_from k@0", "move_to k@3"},
		"COPY k c DB 3":    {"copy_to c@3"},
	} {
		t.Run(request, func(t *testing.T) {
			r := newRig(t, 1)
			r.do("SET k 1 EX 100", "SET text abc")
			var changes journal
			r.Observe(&changes)
			r.do(request)
			assert.Equal(t, want, changes)
		})
	}
}

func TestFlushedKeysAreFreedInTheBackground(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 1)
		fill := numbered("SET k%d "+strings.Repeat("x", 100), 2000)
		r.do(fill...)
		full := r.Keyspace.Arena().Used()

		assert.Equal(t, []string{ok, integer(0), null}, r.do("FLUSHALL", "DBSIZE", "GET k1"))
		assert.Greater(t, r.Keyspace.Arena().Used(), full/2)
		r.settle()
		assert.Zero(t, r.Keyspace.Arena().Used())

		r.do(append(fill, "FLUSHALL SYNC")...)
		assert.Zero(t, r.Keyspace.Arena().Used())
	})
}

func TestASeedMakesOrdersRepeat(t *testing.T) {
	for _, requests := range [][]string{{"SCAN 0 COUNT 100"}, {"KEYS *"}, {"RANDOMKEY", "RANDOMKEY", "RANDOMKEY"}} {
		replies := func(seed uint64) []string {
			r := newRig(t, seed)
			r.do(numbered("SET k%d v", 200)...)
			return r.do(requests...)
		}
		assert.Equal(t, replies(1), replies(1))
		assert.NotEqual(t, replies(1), replies(2))
	}
}
