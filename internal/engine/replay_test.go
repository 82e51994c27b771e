package engine_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"

	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// The requests of each subject. A word in which | occurs is any one of its parts, in which _ is a
// space. A word that starts with $ is drawn by workload.word.
func requestShapes() [][]string {
	return [][]string{{
		"SET $k $n |NX|XX |GET |KEEPTTL|$life", "SETEX $k 1 $n", "PSETEX $k $ms $n", "SETNX|GETSET|APPEND $k $n",
		"MSET|MSETNX $k $n $k $n", "INCR|DECR|GETDEL|GET $k", "INCRBY|DECRBY $k $n", "INCRBYFLOAT $k 0.1", "SETRANGE $k $n 1",
		"GETEX $k PERSIST|$life", "SETBIT $k $n 0|1", "BITFIELD $k INCRBY u4 $n 3", "BITOP OR|XOR $k $k $k",
		"CL.THROTTLE $t 3 20 1", "DEBUG POPULATE 2 k", "RESTORE $k 0|$ms $payload |REPLACE", "RESTORE $k $atms $payload ABSTTL |REPLACE",
		"PFADD $p $m $m", "PFCOUNT $p", "PFMERGE $p $p", "PFDEBUG TODENSE $p",
		"BF.ADD $b $m", "BF.MADD $b $m $n", "BF.RESERVE $b 0.1 2 |EXPANSION_3", "BF.INSERT $b |CAPACITY_2 |NONSCALING ITEMS $m $n",
		"CONFIG SET bf-initial-size 3|5", "BF.LOADCHUNK $b 2 x",
	}, {
		"HSET|HMSET $h $m $n $m $n", "HSETNX|HINCRBY $h $m $n", "HINCRBYFLOAT $h $m 0.1", "HDEL $h $m", "HRANDFIELD $h -900",
		"HEXPIRE $h 0|1 |NX|GT FIELDS 2 $m $m", "HPEXPIRE $h $ms |XX|LT FIELDS 2 $m $m", "HEXPIREAT $h $at FIELDS 1 $m",
		"HPEXPIREAT $h $atms FIELDS 1 $m", "HPERSIST|HGETDEL $h FIELDS 2 $m $m", "HGETEX $h PERSIST|$life FIELDS 2 $m $m",
		"HSETEX $h |FNX|FXX |KEEPTTL|$life FIELDS 2 $m $n $m $n", "HSETEX $h KEEPTTL|$life $many",
		"SADD $s $m $m", "SORT $s BY h1->a|h*->a ALPHA GET h*->b GET # STORE $l", "SADD $s 1 2",
	}, {
		"LPUSH|RPUSH|LPUSHX|RPUSHX $l $n $n $n", "LPOP|RPOP $l |2", "BLPOP|BRPOP $l $l 0", "LSET $l 0 $n", "LREM $l 0 $n",
		"LINSERT $l BEFORE $n $n", "LTRIM $l 1 5", "LMOVE $l $l $end $end", "BLMOVE $l $l $end $end 0", "RPOPLPUSH $l $l",
		"BRPOPLPUSH $l $l 0", "LMPOP|BLMPOP_0 2 $l $l $end |COUNT_2", "SORT $l |DESC STORE $l",
		"SADD $s $m $m $m $n", "SREM $s $m", "SPOP $s |2|9", "SMOVE $s $s $m", "SUNIONSTORE|SINTERSTORE|SDIFFSTORE $s $s $s",
		"SORT $s BY none* ALPHA LIMIT 0 3 STORE $l", "CONFIG SET set-max-listpack-entries 0",
	}, {
		"ZADD $z |NX|GT $n $m $n $m", "ZINCRBY $z 0.1 $m", "ZREM $z $m", "ZPOPMIN|ZPOPMAX $z |2", "BZPOPMIN|BZPOPMAX $z $z 0",
		"ZMPOP|BZMPOP_0 2 $z $z MIN|MAX |COUNT_2", "ZREMRANGEBYRANK|ZREMRANGEBYSCORE $z 0 1", "ZREMRANGEBYLEX $z - +",
		"ZUNIONSTORE|ZINTERSTORE|ZDIFFSTORE $z 2 $z $z", "ZRANGESTORE $z $z 0 2", "GEOADD $g |NX|XX $n $n $m $n $n $m",
		"GEOSEARCHSTORE $z $g FROMLONLAT 1 1 BYRADIUS 900 km |COUNT_2_ANY |STOREDIST",
		"GEORADIUS $g 1 1 900 km STORE|STOREDIST $z", "GEORADIUSBYMEMBER $g $m 900 km STORE $z",
	}, {
		"XADD $x |MAXLEN_~_3|MAXLEN_6|MINID_~_$id * $m $n", "XADD $x $ms-* $m $n", "XADD $x * $m $n", "XDEL $x $id",
		"XTRIM $x MAXLEN_~_1|MAXLEN_~_0_LIMIT_2|MINID_$id", "XSETID $x $atms |ENTRIESADDED_$n|MAXDELETEDID_$id",
		"XGROUP CREATE $x $group 0|$ MKSTREAM", "XGROUP CREATE $x $group 0 MKSTREAM", "XGROUP SETID $x $group 0|$|$id |ENTRIESREAD_$n",
		"XGROUP DESTROY $x $group", "XGROUP CREATECONSUMER|DELCONSUMER $x $group $m", "XACK $x $group $id $id",
		"XREADGROUP GROUP $group $m |COUNT_2 |NOACK |BLOCK_0 STREAMS $x >", "XREADGROUP GROUP $group $m STREAMS $x $x 0|> 0|>",
		"XCLAIM $x $group $m 0|20 $id $id |FORCE |JUSTID |IDLE_5 |RETRYCOUNT_7 |LASTID_$id", "XAUTOCLAIM $x $group $m 0|20 0 |JUSTID",
		"CONFIG SET stream-node-max-entries 2|3",
	}}
}

// keyShapes are the requests that are mixed in with any subject.
func keyShapes() []string {
	return []string{
		"DEL|UNLINK|PERSIST $any", "EXPIRE $any -1|1 |NX|GT", "PEXPIRE $any $ms", "PEXPIRE $any $ms XX|LT", "EXPIREAT $any $at",
		"PEXPIREAT $any $atms", "RENAME|RENAMENX $any $any", "COPY $any $any |DB_1 |REPLACE", "MOVE $any 0|1",
		"RESTORE $any 0|$ms $dump |REPLACE", "RESTORE $any $atms $dump ABSTTL REPLACE",
		"SWAPDB_0_1|SWAPDB_0_1|FLUSHDB|FLUSHALL|SELECT_0|SELECT_1|SCAN_0|RANDOMKEY",
	}
}

// A workload sends random requests to a rig. A client that blocks stays, and another takes over.
type workload struct {
	*rig
	random *rand.Rand
	keys   []string // that requests have named
	ids    []string // that XADD has given
	dump   string
}

func pickFrom[T any](w *workload, choices []T) T { return choices[w.random.IntN(len(choices))] }

func (w *workload) draw(shape string) (args []string) {
	for word := range strings.FieldsSeq(shape) {
		for part := range strings.SplitSeq(pickFrom(w, strings.Split(word, "|")), "_") {
			if name, drawn := strings.CutPrefix(part, "$"); drawn && name != "" {
				args = append(args, w.word(name)...)
			} else if part != "" {
				args = append(args, part)
			}
		}
	}
	return args
}

func (w *workload) word(name string) []string {
	soon := w.clock.Read().Wall.Add(time.Duration(w.random.IntN(300)-30) * time.Millisecond)
	one := func(n int64) []string { return []string{strconv.FormatInt(n, 10)} }
	switch name {
	case "n":
		return one(w.random.Int64N(8))
	case "ms":
		return one(1 + w.random.Int64N(200))
	case "ms-*":
		return []string{fmt.Sprint(soon.UnixMilli(), "-*")}
	case "at":
		return one(soon.Unix() + 1)
	case "atms":
		return one(soon.UnixMilli())
	case "m":
		return w.draw("a|b|c|d|7")
	case "end":
		return w.draw("LEFT|RIGHT")
	case "group":
		return w.draw("g|g|other")
	case "life":
		return w.draw("EX_1|PX_$ms|PX_$ms|EXAT_$at|PXAT_$atms")
	case "payload": // of the string 5, with no checksum
		return []string{"\x00\x015\x0b" + strings.Repeat("\x00", 9)}
	case "many":
		return strings.Fields(fieldList("f", large))
	case "id":
		return []string{pickFrom(w, w.ids[max(0, len(w.ids)-6):])}
	case "dump":
		if _, payload := redcon.ReadNextRESP([]byte(w.do("DUMP " + pickFrom(w, w.keys))[0])); w.dump == "" || w.random.IntN(2) == 0 {
			w.dump = payload.String() // Otherwise it is an old one, whose fields may be due.
		}
		return []string{w.dump}
	case "any":
		return []string{pickFrom(w, w.keys)}
	}
	w.keys = append(w.keys, name+pickFrom(w, []string{"1", "2"}))
	return w.keys[len(w.keys)-1:]
}

// idlePeer is the connection of a client that is never resumed.
type idlePeer struct{}

func (idlePeer) Local() bool                 { return true }
func (idlePeer) Gone() bool                  { return false }
func (idlePeer) Endpoints() engine.Endpoints { return engine.Endpoints{} }
func (idlePeer) Wake()                       {}
func (idlePeer) ServeOthers()                {}

func (r *rig) allowDebug() {
	settings := *r.Config()
	settings.EnableDebugCommand = config.LocalOnly
	r.SetConfig(settings)
}

// step sends a request or lets time pass, and returns the command if it wrote.
func (w *workload) step(shapes []string) *engine.Command {
	switch n := w.random.IntN(100); {
	case n < 10:
		w.clock.Advance(time.Duration(w.random.IntN(120)) * time.Millisecond)
		return nil
	case n < 11:
		w.Maintain()
		return nil
	case n < 24:
		shapes = keyShapes()
	}
	args := w.draw(pickFrom(w, shapes))
	require.True(w.t, w.batch.Parse(w.client, encode(nil, args...)))
	outcome := w.Run(w.client, &w.batch, nil)
	if _, reply := redcon.ReadNextRESP(outcome.Output); args[0] == "XADD" && reply.Type == redcon.Bulk {
		w.ids = append(w.ids, reply.String())
	}
	if outcome.Blocked {
		w.reconnect()
	}
	if !outcome.Wrote {
		return nil
	}
	return w.Commands.Resolve(words(strings.Join(args[:min(2, len(args))], " ")))
}

func (w *workload) reconnect() {
	var err error
	w.client, err = w.Connect(idlePeer{})
	require.NoError(w.t, err)
}

func elements(reply string) (texts []string) {
	_, array := redcon.ReadNextRESP([]byte(reply))
	array.ForEach(func(element redcon.RESP) bool {
		texts = append(texts, element.String())
		return true
	})
	return texts
}

// contents describes every key in full, by its database and name.
func (r *rig) contents() map[string]string {
	// These tell of a stream's layout, and of when consumers last asked, which Redis does not log.
	notLogged := regexp.MustCompile(`(radix-tree-\w+|seen-time|active-time)\r\n:-?\d+`)
	all, selected := map[string]string{}, r.client.DB
	for db := range 2 {
		r.client.DB = db
		for _, key := range elements(r.do("KEYS *")[0]) {
			var parts []string
			switch r.do("TYPE " + key)[0] {
			case "+hash\r\n":
				fields := elements(r.do("HKEYS " + key)[0])
				if len(fields) == 0 {
					continue // It is waiting for the sweep.
				}
				slices.Sort(fields)
				parts = r.do(fmt.Sprintf("HPEXPIRETIME %s FIELDS %d %s", key, len(fields), strings.Join(fields, " ")))
				parts = append(parts, r.do("DEBUG DIGEST-VALUE "+key)...)
			case "+stream\r\n":
				parts = []string{notLogged.ReplaceAllString(r.do("XINFO STREAM " + key + " FULL COUNT 0")[0], "")}
			case "+none\r\n":
				continue
			default:
				parts = r.do("DEBUG DIGEST-VALUE " + key)
			}
			all[fmt.Sprint(db, " ", key)] = fmt.Sprint(r.do("PEXPIRETIME "+key), parts)
		}
	}
	r.client.DB = selected
	return all
}

// replayed returns the contents that a tape gives a new engine a day later, as they were at now.
func replayed(t *testing.T, tp *tape, now time.Time, seed uint64) map[string]string {
	r := newRig(t, seed)
	r.allowDebug()
	r.clock.Advance(now.Sub(r.clock.Read().Wall) + 24*time.Hour)
	replayer := r.NewReplayer()
	for _, e := range tp.entries {
		require.NoError(t, replayer.Run(words(fmt.Sprint("SELECT ", e.db))))
		if err := replayer.Run(e.args); err != nil {
			require.NoError(t, err, "%.200q", e.args)
		}
	}
	r.clock.Advance(-24 * time.Hour)
	return r.contents()
}

func TestReplayingTheJournalGivesTheSameData(t *testing.T) {
	const runs, comparisons, steps = 60, 3, 80
	wrote, subjects := map[string]bool{}, requestShapes()
	for seed := range uint64(runs) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := workload{rig: newRig(t, seed), random: rand.New(rand.NewPCG(seed, 0)), keys: []string{"k1"}, ids: []string{"1"}}
			w.allowDebug()
			tp := w.startTape()
			for range comparisons {
				for range steps {
					if command := w.step(subjects[seed%uint64(len(subjects))]); command != nil {
						wrote[command.FullName] = true
					}
				}
				want := w.contents()
				require.Equal(t, want, replayed(t, tp, w.clock.Read().Wall, seed+runs))
			}
		})
	}
	for command := range commands.Table().All() {
		// Functions are not keys, and a rollback rewrites the journal. Package server tests both.
		if family, _, _ := strings.Cut(command.FullName, "|"); command.Flags&spec.Write != 0 && family != "function" && family != "testing" {
			assert.True(t, wrote[command.FullName], "no request has made %s write", command.FullName)
		}
	}
}
