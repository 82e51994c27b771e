package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/internal/clock"
	"miniredisd/internal/engine"
)

// large is more fields than the engine tidies as it opens a hash.
const large = 1100

// fieldList returns FIELDS and so many fields with values.
func fieldList(prefix string, n int) string {
	return fmt.Sprintf("FIELDS %d %s", n, strings.Join(numbered(prefix+"%d 7", n), " "))
}

func TestAFieldLivesThroughItsDeadline(t *testing.T) {
	for _, size := range []int{3, 600, large} {
		r := newRig(t, 1)
		r.do("HSETEX h "+fieldList("f", size), "HPEXPIRE h 1500 FIELDS 1 f1")
		assert.Equal(t, []string{"*1\r\n:2\r\n"}, r.do("HTTL h FIELDS 1 f1"))
		r.clock.Advance(1500 * time.Millisecond)
		assert.Equal(t, []string{bulk("7")}, r.do("HGET h f1"))
		r.clock.Advance(time.Millisecond)
		assert.Equal(t, []string{null, "*1\r\n:-2\r\n"}, r.do("HGET h f1", "HTTL h FIELDS 1 f1"))
	}
}

func TestMovingWallTimeLeavesFieldTTLsAlone(t *testing.T) {
	r := newRig(t, 1)
	r.do("HSETEX h EX 100 FIELDS 1 f v")
	r.clock.SetWall(time.Unix(5000, 0))
	assert.Equal(t, []string{"*1\r\n:100\r\n", "*1\r\n:5100\r\n"}, r.do("HTTL h FIELDS 1 f", "HEXPIRETIME h FIELDS 1 f"))
}

func TestHashEventsAreThoseOfRedis(t *testing.T) {
	r := newRig(t, 1)
	var heard journal
	r.Observe(&heard)
	for _, c := range [][2]string{
		{"HSET h a 1 b 2 c 3 d 4", "hset"},
		{"HSETNX h a 1", ""},
		{"HINCRBY h a 1", "hincrby"},
		{"HINCRBYFLOAT h a 1", "hincrbyfloat"},
		{"HDEL h missing", ""},
		{"HEXPIRE h 10 XX FIELDS 2 a missing", ""},
		{"HEXPIRE h 10 FIELDS 2 a b", "hexpire"},
		{"HPERSIST h FIELDS 1 c", ""},
		{"HPERSIST h FIELDS 1 a", "hpersist"},
		{"HGETEX h PERSIST FIELDS 1 a", ""},
		{"HGETEX h PERSIST FIELDS 1 b", "hpersist"},
		{"HGETEX h EX 10 FIELDS 1 b", "hexpire"},
		{"HGETEX h EX 0 FIELDS 1 b", "hdel"},
		{"HEXPIRE h 0 FIELDS 1 a", "hdel"},
		{"HGETDEL h FIELDS 2 c d", "hdel del"},
		{"HSETEX h FXX FIELDS 1 a 1", ""},
		{"HSETEX h EX 0 FIELDS 1 a 1", "hset hdel del"},
		{"HSETEX h PX 1 FIELDS 1 a 1", "hset hexpire"},
		{"HLEN h", "hexpired del"},
		{"HSETEX h PX 1 " + fieldList("f", large), "hset hexpire"},
		{"EXISTS h", "hexpired del"},
	} {
		heard = nil
		r.do(c[0])
		assert.Equal(t, c[1], strings.ReplaceAll(strings.Join(heard, " "), " h@0", ""), "%.40s", c[0])
		r.clock.Advance(2 * time.Millisecond)
	}
	assert.EqualValues(t, 1+large, r.Stats.ExpiredFields)
	assert.Zero(t, r.Stats.ExpiredKeys)
}

// A large hash keeps its expired fields for a while, which must make no difference to any reply.
func TestHiddenFieldsAreAsGoodAsRemoved(t *testing.T) {
	forms := []string{
		"HGET h ?", "HMGET h ? ?", "HEXISTS h ?", "HSTRLEN h ?", "HSET h ? 1 ? 2", "HSETNX h ? 3", "HDEL h ? ?",
		"HINCRBY h ? 1", "HINCRBYFLOAT h ? 1", "HPTTL h FIELDS 2 ? ?", "HPERSIST h FIELDS 1 ?", "HGETDEL h FIELDS 2 ? ?",
		"HPEXPIRE h 3 FIELDS 2 ? ?", "HPEXPIRE h 5 NX FIELDS 1 ?", "HPEXPIRE h 9 GT FIELDS 1 ?", "HPEXPIRE h 0 FIELDS 1 ?",
		"HGETEX h PX 2 FIELDS 2 ? ?", "HGETEX h PERSIST FIELDS 1 ?", "HSETEX h PX 1 FIELDS 2 ? 4 ? 5",
		"HSETEX h KEEPTTL FIELDS 1 ? 6", "HSETEX h FNX PX 4 FIELDS 1 ? 7", "HSETEX h FXX FIELDS 1 ? 8",
	}
	rapid.Check(t, func(t *rapid.T) {
		tidy, hiding := newRig(t, 1), newRig(t, 1)
		tidy.do("HSET h stays v")
		hiding.do("HSET h stays v", "HSETEX h PX 1 "+fieldList("padding", large))
		for range 100 {
			wait := time.Duration(rapid.IntRange(0, 2).Draw(t, "wait")) * time.Millisecond
			tidy.clock.Advance(wait)
			hiding.clock.Advance(wait)
			request := rapid.SampledFrom(forms).Draw(t, "form")
			for strings.Contains(request, "?") {
				request = strings.Replace(request, "?", rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "field"), 1)
			}
			require.Equal(t, tidy.do(request), hiding.do(request), request)
		}

		hiding.clock.Advance(2 * time.Millisecond)
		tidy.clock.Advance(2 * time.Millisecond)
		for _, request := range []string{"HGETALL h", "HRANDFIELD h 5"} {
			require.ElementsMatch(t, strings.Fields(tidy.do(request)[0]), strings.Fields(hiding.do(request)[0]))
		}
		require.Equal(t, tidy.Stats.ExpiredFields+large, hiding.Stats.ExpiredFields)
	})
}

func TestFieldsExpireInTheBackground(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const many = 20_000
		r := newRig(t, 1)
		r.do(numbered("HSETEX small%d EX 10 FIELDS 2 a 1 b 2", 100)...)
		r.do("HSET small0 stays v", "HSETEX h EX 10 "+fieldList("soon", many), "HSETEX h EX 20 "+fieldList("late", many))
		r.do("HSET h stays v", "COPY h copy", "RENAME copy renamed", "MOVE renamed 1", "SWAPDB 1 2")

		r.clock.Advance(11 * time.Second)
		assert.Equal(t, []string{integer(2*many + 1)}, r.do("HLEN h"), "no command waits for so many")
		r.settle()
		assert.EqualValues(t, 200+2*many, r.Stats.ExpiredFields)
		assert.Equal(t, 1, r.Keyspace.DB(0).ExpiringHashes())
		require.NoError(t, r.Check())

		r.clock.Advance(10 * time.Second)
		r.settle()
		assert.EqualValues(t, 200+4*many, r.Stats.ExpiredFields)
		assert.Zero(t, r.Keyspace.DB(0).ExpiringHashes())
		assert.Equal(t, []string{integer(2), integer(1)}, r.do("DBSIZE", "HLEN h"))
	})
}

// An hourglass moves a clock on at each change, as if changes took time.
type hourglass struct{ clock *clock.Manual }

func (h hourglass) KeyChanged(int, []byte, engine.Event) { h.clock.Advance(time.Millisecond) }

func TestABusyHashDoesNotHoldUpTheSweep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const fields = 20_000
		r := newRig(t, 1)
		requests := make([]string, fields)
		for i := range requests {
			requests[i] = fmt.Sprintf("HSETEX busy PX %d FIELDS 1 f%d v", 1000+i/10, i)
		}
		r.do(requests...)
		r.do("SELECT 1", "SET k v PX 1")

		r.clock.Advance(1100 * time.Millisecond)
		r.Observe(hourglass{r.clock})
		r.settle()
		assert.EqualValues(t, 1, r.Stats.ExpiredKeys)
		assert.Positive(t, r.Stats.ExpiredFields)
		assert.Less(t, r.Stats.ExpiredFields, int64(fields/2), "the sweep came to an end")
	})
}

func TestHashCommandsAllocateNothing(t *testing.T) {
	for _, size := range []int{3, large} {
		r := newRig(t, 1)
		r.do("HSETEX h " + fieldList("f", size))
		for _, request := range []string{
			"HSET h a 1 b text", "HGET h a", "HMGET h a b", "HINCRBY h a 1", "HINCRBYFLOAT h a 1", "HGETALL h", "HKEYS h",
			"HRANDFIELD h", "HSCAN h 0", "HEXPIRE h 10 NX FIELDS 1 a", "HTTL h FIELDS 1 a", "HGETEX h EX 20 FIELDS 1 b",
			"HSETEX h EX 30 FIELDS 1 c v", "HPERSIST h FIELDS 1 a", "HDEL h a",
		} {
			r.allocatesNothing(t, request, request)
		}
	}
}
