package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"
)

// A tape is a journal in memory.
type tape struct {
	entries []taped
	flushed int // how many of them
	failure error
}

type taped struct {
	db   int
	args [][]byte
}

func (tp *tape) Record(db int, args [][]byte) {
	e := taped{db: db}
	for _, arg := range args {
		e.args = append(e.args, bytes.Clone(arg))
	}
	tp.entries = append(tp.entries, e)
}

func (tp *tape) Flush() error {
	if tp.failure == nil {
		tp.flushed = len(tp.entries)
	}
	return tp.failure
}

// String has the commands with semicolons between, and any database but 0 before each.
func (tp *tape) String() string {
	var commands []string
	for _, e := range tp.entries {
		text := string(bytes.Join(e.args, []byte(" ")))
		if e.db != 0 {
			text = fmt.Sprintf("[%d] %s", e.db, text)
		}
		commands = append(commands, text)
	}
	return strings.Join(commands, "; ")
}

func (r *rig) startTape() *tape {
	tp := new(tape)
	r.SetJournal(tp)
	return tp
}

func words(request string) [][]byte { return bytes.Fields([]byte(request)) }

// newJournalRig returns a rig at 1000 seconds of wall time, far from its expiry time.
func newJournalRig(t *testing.T) *rig {
	r := newRig(t, 1)
	r.allowDebug()
	r.clock.SetWall(time.Unix(1000, 0))
	return r
}

func TestLoggedForms(t *testing.T) {
	const (
		fields  = "HSET h a 1 b 2; HPEXPIRE h 500 FIELDS 1 a"
		entries = "XADD x 1 f v; XADD x 2 f v; XGROUP CREATE x g 0"
		held    = entries + "; XREADGROUP GROUP g c STREAMS x >"
		place   = "GEOADD g 13.361389 38.115556 p"
	)
	claim := func(consumer, id string, deliveries int) string {
		return fmt.Sprintf("XCLAIM x g %s 0 %s TIME 1000000 RETRYCOUNT %d FORCE JUSTID", consumer, id, deliveries)
	}
	together := func(forms ...string) string { return "MULTI; " + strings.Join(forms, "; ") + "; EXEC" }

	for _, c := range []struct{ before, request, logged string }{
		{"", "set k v", "set k v"},
		{"SELECT 3", "INCR k", "[3] INCR k"},
		{"SET k v", "GET k", ""},
		{"SET k v", "INCR k", ""},
		{"SET k v", "SET k w NX EX 5", ""},
		{"", "DEL k", ""},
		{"SET k v", "FLUSHALL", "FLUSHALL"},
		{"", "SET k 12 NX EX 5", "SET k 12 PXAT 1005000"},
		{"", "PSETEX k 5 v", "SET k v PXAT 1000005"},
		{"SET k v", "SET k w EXAT 1", "DEL k"},
		{"SET k v", "GETSET k w", "SET k w"},
		{"SET k v", "GETDEL k", "DEL k"},
		{"SET k v", "GETEX k", ""},
		{"SET k v", "GETEX k EX 5", "PEXPIREAT k 1005000"},
		{"SET k v EX 5", "GETEX k PERSIST", "PERSIST k"},
		{"SET k v", "EXPIRE k 5 NX", "PEXPIREAT k 1005000"},
		{"SET k v", "EXPIRE k -1", "DEL k"},
		{"SET k 1 EX 5", "INCRBYFLOAT k 0.5", "SET k 1.5 PXAT 1005000"},
		{"", "CL.THROTTLE k 15 30 60", "SET k 1002000000000 PXAT 1002000"},
		{"SET p:0 v", "DEBUG POPULATE 3 p", "SET p:1 value:1; SET p:2 value:2"},
		{"PFADD k a", "PFCOUNT k", "PFCOUNT k"},
		{"PFADD k a; PFCOUNT k", "PFCOUNT k", ""},

		{fields, "HINCRBYFLOAT h b 0.5", "HSET h b 2.5"},
		{fields, "HINCRBYFLOAT h a 0.5", together("HSET h a 1.5", "HPEXPIREAT h 1000500 FIELDS 1 a")},
		{fields, "HEXPIRE h 5 FIELDS 3 a b c NX", "HPEXPIREAT h 1005000 FIELDS 1 b"},
		{fields, "HEXPIRE h 0 XX FIELDS 2 a b", "HDEL h a"},
		{fields, "HGETEX h PX 7 FIELDS 1 b", "HPEXPIREAT h 1000007 FIELDS 1 b"},
		{fields, "HGETEX h PERSIST FIELDS 1 a", "HSET h a 1"},
		{fields, "HPERSIST h FIELDS 2 a c", "HSET h a 1"},
		{fields, "HGETDEL h FIELDS 1 a", "HDEL h a"},
		{fields, "HSETEX h FXX FIELDS 1 a 3", "HSET h a 3"},
		{fields, "HSETEX h EX 5 FIELDS 2 a 3 c 4", together("HSET h a 3 c 4", "HPEXPIREAT h 1005000 FIELDS 2 a c")},
		{fields, "HSETEX h KEEPTTL FIELDS 2 a 3 b 4", together("HSET h a 3 b 4", "HPEXPIREAT h 1000500 FIELDS 1 a")},

		{"SADD s 7", "SPOP s", "SREM s 7"},
		{"SADD s a b", "SPOP s 2", "DEL s"},
		{"RPUSH l a b", "BRPOP none l 0", "rpop l"},
		{"RPUSH l a b", "LMPOP 2 none l LEFT COUNT 2", "lpop l 2"},
		{"RPUSH l a b", "BLMOVE l m LEFT RIGHT 0", "lmove l m LEFT RIGHT"},
		{"RPUSH l a b", "BRPOPLPUSH l m 0", "rpoplpush l m"},
		{"ZADD z 1 a", "BZPOPMAX z 0", "zpopmax z"},
		{"ZADD z 1 a", "BZMPOP 0 1 z MIN COUNT 3", "zpopmin z 3"},
		{"SADD s 2 1", "SORT s STORE l", together("DEL l", "RPUSH l 1 2")},
		{"", place, "ZADD g 3479099956230698 p"},
		{place, "GEOSEARCHSTORE z g FROMMEMBER p BYRADIUS 1 m", together("DEL z", "ZADD z 3479099956230698 p")},
		{"", "BF.ADD b x", "BF.INSERT b CAPACITY 100 ERROR 0.01 EXPANSION 2 ITEMS x"},
		{"", "BF.RESERVE b 0.1 10", "BF.RESERVE b 0.1 10 EXPANSION 2"},

		{"", "XADD x MAXLEN ~ 5 * f v", "XADD x 1000000-0 f v"},
		{entries, "XADD x MINID 2 2-* f v", "XADD x MAXLEN = 2 2-1 f v"},
		{"CONFIG SET stream-node-max-entries 1; " + entries, "XTRIM x MAXLEN ~ 0 LIMIT 1", "XTRIM x MAXLEN = 1"},
		{entries, "XREADGROUP GROUP g c COUNT 1 STREAMS x >",
			together("XGROUP CREATECONSUMER x g c", claim("c", "1-0", 1), "XGROUP SETID x g 1-0 ENTRIESREAD 1")},
		{held + "; XADD x 3 f v", "XREADGROUP GROUP g c NOACK STREAMS x >", "XGROUP SETID x g 3-0 ENTRIESREAD 3"},
		{held, "XREADGROUP GROUP g c STREAMS x 1", claim("c", "2-0", 2)},
		{held, "XREADGROUP GROUP g d BLOCK 0 STREAMS x >", "XGROUP CREATECONSUMER x g d"},
		{entries, "XGROUP CREATE x h $ ENTRIESREAD 9", "XGROUP CREATE x h 2-0 ENTRIESREAD 2 MKSTREAM"},
		{held, "XCLAIM x g c 0 1 JUSTID", claim("c", "1-0", 1)},
		{held + "; XDEL x 1", "XAUTOCLAIM x g c 0 0", together(claim("c", "2-0", 2), "XACK x g 1-0")},
	} {
		t.Run(c.request, func(t *testing.T) {
			r := newJournalRig(t)
			r.do(strings.Split(c.before, "; ")...)
			tp := r.startTape()
			r.do(c.request)
			assert.Equal(t, c.logged, tp.String())
		})
	}
}

func TestRestoreIsLoggedWithAnAbsoluteTime(t *testing.T) {
	r := newJournalRig(t)
	_, payload := redcon.ReadNextRESP([]byte(r.do("SET k v", "DUMP k")[1]))
	tp := r.startTape()
	r.run(encode(nil, "RESTORE", "copy", "500", payload.String()), nil)
	assert.Equal(t, "RESTORE copy 1000500 "+payload.String()+" ABSTTL", tp.String())
}

func TestExpiryIsLoggedBeforeTheCommandThatMetIt(t *testing.T) {
	r := newJournalRig(t)
	r.do("SET k 5 PX 1", "HSETEX small PX 1 FIELDS 2 a 1 7 2", "HSET small b 1",
		"HSETEX large "+fieldList("f", large), "HPEXPIRE large 1 FIELDS 2 f1 f2", "HSETEX all PX 1 "+fieldList("f", large),
		"SELECT 2", "SET swept v PX 1", "SELECT 0")
	r.clock.Advance(time.Second)
	tp := r.startTape()
	r.do("INCR k", "HLEN small", "HINCRBY large f1 1", "HLEN all")
	for busy := true; busy; {
		busy = r.Maintain() == 0
	}
	assert.Regexp(t, `^DEL k; INCR k; HDEL small (a 7|7 a); HDEL large f1; HINCRBY large f1 1; DEL all; HDEL large f2; \[2\] DEL swept$`, tp.String())
	assert.Len(t, tp.entries, tp.flushed)
}

func TestAFailedFlushIsTriedAgain(t *testing.T) {
	r := newJournalRig(t)
	tp := r.startTape()
	tp.failure = errors.New("full")
	r.do("GET k")
	require.NoError(t, r.FlushJournal(), "there is nothing to flush")
	r.do("SET k v")
	require.ErrorIs(t, r.FlushJournal(), tp.failure)
	tp.failure = nil
	require.NoError(t, r.FlushJournal())
	assert.Equal(t, 1, tp.flushed)
}

func TestAReplayerStoresPastDeadlinesAndRecordsNothing(t *testing.T) {
	r := newRig(t, 1)
	tp, replayer := r.startTape(), r.NewReplayer()
	for _, request := range []string{
		"SELECT 1", "MULTI", "SET k 1 PXAT 5", "INCR k", "EXEC", "PEXPIREAT k 6", "PERSIST k", "BLPOP none 0",
		"HSET h f 1", "HPEXPIREAT h 5 FIELDS 1 f", "HINCRBY h f 1", "HPERSIST h FIELDS 1 f",
		"XADD x 1 f v", "XGROUP CREATE x g 1 ENTRIESREAD 2",
	} {
		require.NoError(t, replayer.Run(words(request)), request)
	}
	assert.Equal(t, []string{ok, bulk("2"), bulk("2")}, r.do("SELECT 1", "GET k", "HGET h f"))
	assert.Contains(t, r.do("XINFO GROUPS x")[0], bulk("entries-read")+integer(2))
	assert.Empty(t, tp.entries)

	for request, message := range map[string]string{
		"NOPE": "unknown command", "GET": "wrong number", "LPUSH k v": "WRONGTYPE", "SHUTDOWN": "cannot be replayed",
	} {
		assert.ErrorContains(t, replayer.Run(words(request)), message)
	}
}

type nullJournal struct{}

func (nullJournal) Record(int, [][]byte) {}
func (nullJournal) Flush() error         { return nil }

func TestLoggingAllocatesNothing(t *testing.T) {
	r := newRig(t, 1)
	r.SetJournal(nullJournal{})
	r.allocatesNothing(t, "SET k v", "SET k v EX 100", "INCR n", "MSET a 1 b 2", "EXPIRE a 100",
		"SADD s a b", "SPOP s", "HSETEX h EX 100 FIELDS 1 f v", "HEXPIRE h 200 FIELDS 1 f", "XADD x MAXLEN 2 * f v")
}

func TestChangesCountElementsAsRedisDoes(t *testing.T) {
	r := newRig(t, 1)
	for _, c := range []struct {
		request string
		changes int64
	}{
		{"MSET a 1 b 2", 2}, {"RENAME a c", 1}, {"SET k v PX 1", 1},
		{"RPUSH l 1 2 3 4 5", 5}, {"LTRIM l 0 -1", 0}, {"LPOP l 2", 2}, {"SORT l STORE m", 3}, {"LMOVE l m LEFT LEFT", 1},
		{"SADD s a b c", 3}, {"SPOP s 5", 3}, {"HSET h a 1 b 2", 2}, {"HDEL h a b c", 2},
		{"ZADD z 1 a 2 b 3 c", 3}, {"ZADD z 1 a 5 b", 1}, {"ZREMRANGEBYRANK z 0 -1", 3},
		{"GET k", 0},
	} {
		before := r.Stats.Changes
		r.do(c.request)
		r.clock.Advance(time.Second)
		assert.Equal(t, c.changes, r.Stats.Changes-before, c.request)
	}
}
