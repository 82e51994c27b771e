package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// A model is the string and key commands over plain maps.
type model struct {
	dbs      [3]map[string]record
	selected int
	now      int // in milliseconds
}

type record struct {
	text     string
	deadline int // or zero
}

func (m *model) advance(millis int) {
	m.now += millis
	for _, db := range m.dbs {
		maps.DeleteFunc(db, func(_ string, r record) bool { return r.deadline != 0 && r.deadline < m.now })
	}
}

func yesNo(yes bool) string {
	if yes {
		return integer(1)
	}
	return integer(0)
}

func (m *model) get(key string) string {
	if r, found := m.dbs[m.selected][key]; found {
		return bulk(r.text)
	}
	return null
}

// apply carries out a request of the shapes that drawRequest makes, and returns the reply.
func (m *model) apply(args []string) string {
	db := m.dbs[m.selected]
	arg := func(i int) string { return args[min(i, len(args)-1)] }
	number := func(i int) int {
		n, _ := strconv.Atoi(args[i])
		return n
	}
	key := arg(1)
	old, found := db[key]

	switch args[0] {
	case "GET":
		return m.get(key)
	case "MGET":
		reply := fmt.Sprintf("*%d\r\n", len(args)-1)
		for _, key := range args[1:] {
			reply += m.get(key)
		}
		return reply
	case "SET":
		db[key] = record{text: args[2]}
		if arg(3) == "KEEPTTL" {
			db[key] = record{args[2], old.deadline}
		}
	case "PSETEX":
		db[key] = record{args[3], m.now + number(2)}
	case "MSET":
		for pair := range slices.Chunk(args[1:], 2) {
			db[pair[0]] = record{text: pair[1]}
		}
	case "GETSET":
		defer func() { db[key] = record{text: args[2]} }()
		return m.get(key)
	case "GETDEL":
		defer delete(db, key)
		return m.get(key)
	case "APPEND":
		db[key] = record{old.text + args[2], old.deadline}
		return integer(len(db[key].text))
	case "SETRANGE":
		text := []byte(old.text)
		text = append(text, make([]byte, max(0, number(2)+len(args[3])-len(text)))...)
		copy(text[number(2):], args[3])
		db[key] = record{string(text), old.deadline}
		return integer(len(text))
	case "INCRBY":
		n, _ := strconv.Atoi(old.text)
		if found && strconv.Itoa(n) != old.text {
			return "-ERR value is not an integer or out of range\r\n"
		}
		db[key] = record{strconv.Itoa(n + number(2)), old.deadline}
		return integer(n + number(2))
	case "DEL":
		before := len(db)
		for _, key := range args[1:] {
			delete(db, key)
		}
		return integer(before - len(db))
	case "PEXPIRE":
		if found {
			db[key] = record{old.text, m.now + number(2)}
		}
		return yesNo(found)
	case "PERSIST":
		if found {
			db[key] = record{text: old.text}
		}
		return yesNo(old.deadline != 0)
	case "PTTL":
		switch {
		case !found:
			return integer(-2)
		case old.deadline == 0:
			return integer(-1)
		}
		return integer(old.deadline - m.now)
	case "RENAME":
		if !found {
			return "-ERR no such key\r\n"
		}
		delete(db, key)
		db[args[2]] = old
	case "MOVE":
		if number(2) == m.selected {
			return sameObject
		}
		_, taken := m.dbs[number(2)][key]
		if found && !taken {
			delete(db, key)
			m.dbs[number(2)][key] = old
		}
		return yesNo(found && !taken)
	case "COPY":
		if number(4) == m.selected && key == args[2] {
			return sameObject
		}
		if found {
			m.dbs[number(4)][args[2]] = old
		}
		return yesNo(found)
	case "SELECT":
		m.selected = number(1)
	case "SWAPDB":
		m.dbs[number(1)], m.dbs[number(2)] = m.dbs[number(2)], m.dbs[number(1)]
	case "FLUSHDB":
		clear(db)
	default:
		panic("the model lacks " + args[0])
	}
	return ok
}

const sameObject = "-ERR source and destination objects are the same\r\n"

// drawRequest fills in the capitals of a shape. A few keys are used over and over, so that what
// was prefetched for a batch goes stale within it, and a crowd makes the table grow and shrink.
func drawRequest(t *rapid.T) (args []string) {
	shapes := []string{
		"GET K", "SET K V", "GET K", "SET K V KEEPTTL", "PSETEX K N V", "MGET K K K", "MSET K V K V",
		"GETSET K V", "GETDEL K", "APPEND K V", "SETRANGE K N x", "INCRBY K N", "DEL K K", "PEXPIRE K N",
		"PERSIST K", "PTTL K", "RENAME K K", "MOVE K D", "COPY K K DB D REPLACE", "SELECT D",
		"SWAPDB D D", "FLUSHDB", "MSET K V PAIRS K V", "DEL K CROWD K", "MGET K CROWD K",
	}
	for word := range strings.FieldsSeq(rapid.SampledFrom(shapes).Draw(t, "shape")) {
		switch word {
		case "K":
			word = rapid.SampledFrom([]string{"a", "b", "", "crowd0", strings.Repeat("k", 40)}).Draw(t, "key")
		case "V":
			word = strings.Repeat("v", rapid.SampledFrom([]int{0, 1, 20, 44, 45, 300}).Draw(t, "size"))
			if rapid.Bool().Draw(t, "numeric") {
				word = strconv.Itoa(rapid.IntRange(-70_000, 70_000).Draw(t, "number"))
			}
		case "N":
			word = strconv.Itoa(rapid.IntRange(1, 300).Draw(t, "n"))
		case "D":
			word = strconv.Itoa(rapid.IntRange(0, 2).Draw(t, "db"))
		case "CROWD", "PAIRS":
			for _, key := range numbered("crowd%d", 70) {
				if args = append(args, key); word == "PAIRS" {
					args = append(args, key)
				}
			}
			continue
		}
		args = append(args, word)
	}
	return args
}

// To explore further: go test ./internal/engine -run Model -rapid.seed 2 -rapid.checks 10000
func TestPipelinesAgreeWithAModel(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(t, rapid.Uint64().Draw(t, "seed"))
		m := &model{dbs: [3]map[string]record{{}, {}, {}}}
		compare := func(requests [][]string) {
			var input []byte
			var want []string
			for _, args := range requests {
				input, want = encode(input, args...), append(want, m.apply(args))
			}
			require.Equal(t, want, r.split(r.run(input, nil)))
		}

		for range 4 {
			compare(rapid.SliceOfN(rapid.Custom(drawRequest), 20, 100).Draw(t, "pipeline"))
			millis := rapid.IntRange(0, 200).Draw(t, "millis")
			m.advance(millis)
			r.clock.Advance(time.Duration(millis) * time.Millisecond)
			if rapid.Bool().Draw(t, "maintain") {
				r.Maintain()
			}
		}

		for index, db := range m.dbs {
			requests := [][]string{{"SELECT", strconv.Itoa(index)}}
			for key := range db {
				requests = append(requests, []string{"GET", key}, []string{"PTTL", key})
			}
			compare(requests)
			require.True(t, strings.HasPrefix(r.do("KEYS *")[0], fmt.Sprintf("*%d\r\n", len(db))))
		}
	})
}
