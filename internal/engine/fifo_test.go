package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A line is a model of FIFO: the keys of two databases, oldest first.
type line []queued

type queued struct {
	db       int
	name     string
	volatile bool
}

func (l line) find(db int, name string) int {
	return slices.IndexFunc(l, func(q queued) bool { return q.db == db && q.name == name })
}

func (l *line) put(q queued) {
	if i := l.find(q.db, q.name); i >= 0 {
		(*l)[i] = q
	} else {
		*l = append(*l, q)
	}
}

// change makes a random change to the model, and returns the request that does the same.
func (l *line) change(random *rand.Rand, db int) string {
	pick := func() string { return "k" + strconv.Itoa(random.IntN(1+random.IntN(1200))) }
	name, other, volatile := pick(), pick(), random.IntN(2) == 0
	i := l.find(db, name)
	switch choice := random.IntN(4000); {
	case choice == 0:
		*l = slices.DeleteFunc(*l, func(q queued) bool { return q.db == db })
		return "FLUSHDB"
	case choice < 5:
		for i := range *l {
			(*l)[i].db ^= 1
		}
		return "SWAPDB 0 1"
	case choice < 900 || i < 0:
		l.put(queued{db, name, volatile})
		return "SET " + name + " " + strings.Repeat("v", 1+random.IntN(60)) + map[bool]string{true: " EX 99"}[volatile]
	case choice < 1500:
		(*l)[i].volatile = volatile
		return map[bool]string{true: "EXPIRE " + name + " 99", false: "PERSIST " + name}[volatile]
	case choice < 1800 && name != other:
		l.put(queued{db, other, (*l)[i].volatile})
		*l = slices.Delete(*l, i, i+1)
		return "RENAME " + name + " " + other
	case choice < 2100 && l.find(db^1, name) < 0:
		l.put(queued{db ^ 1, name, (*l)[i].volatile})
		*l = slices.Delete(*l, i, i+1)
		return fmt.Sprint("MOVE ", name, " ", db^1)
	case choice < 2300:
		return "GET " + name
	default:
		*l = slices.Delete(*l, i, i+1)
		return "DEL " + name
	}
}

func TestFIFOEvictsExactlyTheOldest(t *testing.T) {
	for seed := range uint64(2) {
		r, random := newRig(t, seed), rand.New(rand.NewPCG(seed, 2))
		evicted := r.watchEvictions()
		var model line
		for round := range 12 {
			volatile := random.IntN(2) == 0
			r.do("CONFIG SET maxmemory 0 maxmemory-policy " + map[bool]string{true: "volatile-fifo", false: "allkeys-fifo"}[volatile])
			requests := []string{"SELECT " + strconv.Itoa(round%2)}
			for range 2000 {
				requests = append(requests, model.change(random, round%2))
			}
			for some := range slices.Chunk(requests, 100) {
				r.do(some...)
				r.moveEverything()
			}
			require.NoError(t, r.Check())

			r.limitTo(r.used() - 1 - random.Int64N(r.used()/4))
			require.NotEmpty(t, *evicted)
			for _, got := range *evicted {
				i := slices.IndexFunc(model, func(q queued) bool { return q.volatile || !volatile })
				require.Equal(t, fmt.Sprint(model[i].db, ":", model[i].name), got)
				model = slices.Delete(model, i, i+1)
			}
			*evicted = nil
		}
	}
}

func TestKeysFromBeforeFIFOGoFirst(t *testing.T) {
	for _, policy := range []string{"allkeys-fifo", "volatile-fifo"} {
		r := newRig(t, 1)
		r.do("CONFIG SET maxmemory-policy " + policy)
		r.each(300, "SET old:a%d v EX 99")
		r.do("CONFIG SET maxmemory-policy allkeys-lfu", "SELECT 1")
		r.each(300, "SET old:b%d v EX 99")
		r.do("CONFIG SET maxmemory-policy " + policy)
		r.each(300, "SET new:%d v EX 99")
		r.each(300, "SET old:b%d w EX 99")
		evicted := r.watchEvictions()

		r.limitTo(1)
		require.Len(t, *evicted, 900)
		for i, name := range (*evicted)[600:] {
			require.Equal(t, fmt.Sprint("1:new:", i), name)
		}
	}
}

func TestOnlyFIFOPaysForItsQueueWhichDeletionsDoNotSwell(t *testing.T) {
	churn := func(policy string) *rig {
		r := newRig(t, 1)
		r.do("CONFIG SET maxmemory-policy " + policy)
		for round := range 100 {
			r.each(1, "SET lasting:"+strconv.Itoa(round)+":%d v")
			r.each(100, "SET deleted:%d v")
			r.each(100, "SET expired:%d v PX 1")
			r.each(100, "DEL deleted:%d")
			r.clock.Advance(time.Second)
			r.each(100, "GET expired:%d")
		}
		return r
	}
	plain, fifo := churn("allkeys-lru"), churn("allkeys-fifo")
	require.InDelta(t, plain.used()+16_000, fifo.used(), 12_000)
	fifo.do("CONFIG SET maxmemory-policy allkeys-lru")
	require.Equal(t, plain.used(), fifo.used())
}
