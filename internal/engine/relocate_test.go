package engine_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/datatypes"
	"miniredisd/internal/engine"
)

// A shape is the requests that build, change and read one type of value at the key k. In them, #N
// is a random number below N, and ~N is up to N bytes of padding.
type shape struct {
	grow, change []string
	read         string
}

func shapes() map[string]shape {
	return map[string]shape{
		"string": {[]string{"APPEND k ~9"}, []string{"SETRANGE k #999 y", "SET k ~999"}, "GET k"},
		"hash": {
			[]string{"HSET k f#9999 ~40"},
			[]string{"HDEL k f#9999 f#9999", "HEXPIRE k 1#99 FIELDS 1 f#9999", "HGET k f#9999"}, "HGETALL k",
		},
		"set": {[]string{"SADD k m#9999"}, []string{"SPOP k #30", "SREM k m#9999"}, "SMEMBERS k"},
		"zset": {
			[]string{"ZADD k #9 m#9999", "ZADD k #9999 m#9999"},
			[]string{"ZPOPMIN k #30", "ZREMRANGEBYRANK k 5#99 6#99", "ZINCRBY k #99 m#9999", "ZRANK k m#9999"}, "ZRANGE k 0 -1 WITHSCORES",
		},
		"list": {
			[]string{"LPUSH k ~60", "RPUSH k #99"},
			[]string{"LPOP k #30", "RPOP k #30", "LREM k 0 #99", "LINSERT k AFTER #99 ~60", "LSET k #999 ~60"}, "LRANGE k 0 -1",
		},
		"stream": {
			[]string{
				"XADD k 1-* f ~20", "XADD k 1-* f v", "XGROUP CREATE k g#150 0 MKSTREAM",
				"XREADGROUP GROUP g1 c#300 COUNT 1 STREAMS k >", "XREADGROUP GROUP g#9 c#2 COUNT 3 STREAMS k >",
			},
			[]string{
				"XDEL k 1-#999", "XACK k g#9 1-#999 1-#99", "XCLAIM k g#9 c#300 0 1-#99", "XGROUP DESTROY k g#150",
				"XGROUP DELCONSUMER k g#9 c#300", "XTRIM k MINID 1-#99",
			},
			"XINFO STREAM k FULL COUNT 0",
		},
		"bloom": {[]string{"BF.ADD k #9999"}, []string{"BF.EXISTS k #9999"}, "BF.INFO k"},
	}
}

// A twin is an engine in which k is relocated, and one in which it is not, as its model.
type twin struct {
	*rig
	model       *rig
	random      *rand.Rand
	placeholder *regexp.Regexp
}

func (w twin) both(templates ...string) {
	request := w.placeholder.ReplaceAllStringFunc(templates[w.random.IntN(len(templates))], func(p string) string {
		limit, _ := strconv.Atoi(p[1:])
		if p[0] == '~' {
			return strings.Repeat("x", 1+w.random.IntN(limit))
		}
		return strconv.Itoa(w.random.IntN(limit))
	})
	require.Equal(w.t, w.model.do(request), w.do(request), request)
}

// relocate moves every block of k's value in tiny steps, and then ends the round. It returns how
// many blocks that still found to move, and whether every page was emptied.
func (w twin) relocate(between func()) (missed int64, dry bool) {
	w.Locked(func(c *engine.Ctx) { c.BeginCompacting() })
	drain := w.Keyspace.Drain()
	drain.ChooseAll()
	var at datatypes.Cursor
	for more := true; more; between() {
		drain.BeginStep(1 + w.random.IntN(40))
		w.Locked(func(c *engine.Ctx) {
			c.Client = w.client
			o := c.Stored([]byte("k"))
			more = o != nil && o.Relocate(drain, &at)
		})
	}
	before := drain.Moved
	for w.Keyspace.Compacting() {
		dry = drain.Dry()
		w.moveEverything()
	}
	return drain.Moved - before, dry
}

func TestEveryTypeIsRelocatedInStepsWhileItChanges(t *testing.T) {
	for name, s := range shapes() {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				w := twin{newDebugRig(t, seed), newDebugRig(t, seed), rand.New(rand.NewPCG(seed, 3)), regexp.MustCompile(`[#~]\d+`)}
				w.both(fmt.Sprint("CONFIG SET list-max-listpack-size 8 stream-node-max-entries 4 bf-initial-size 1 list-compress-depth ", seed))
				for range 3000 {
					w.both(s.grow...)
				}
				missed, dry := w.relocate(func() {})
				require.EqualValues(t, 3, missed, "only the entry, and the database's directory and segment")
				require.True(t, dry)

				for pass := range 4 {
					steps := 0
					w.relocate(func() {
						w.both(s.grow...)
						w.both(s.change...)
						if steps++; pass == 3 && steps == 20 { // The cursor outlives its value.
							w.both("DEL k")
							w.both(s.grow...)
						}
					})
					require.NoError(t, w.Check())
					w.both(s.read)
					w.both("DEBUG DIGEST")
				}
			})
		}
	}
}
