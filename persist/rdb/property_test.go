package rdb_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/datatypes"
	"miniredisd/datatypes/bloom"
	"miniredisd/datatypes/hash"
	"miniredisd/datatypes/list"
	"miniredisd/datatypes/set"
	"miniredisd/datatypes/stream"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
	"miniredisd/persist/rdb"
)

// A maker builds random values in the ways that commands do.
type maker struct{ *rand.Rand }

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

// text returns a string near the bounds of some encoding.
func (m maker) text() []byte {
	if m.IntN(2) == 0 {
		return m.number()
	}
	size := m.IntN(12)
	if m.IntN(60) == 0 {
		size = pick(m, 63, 127, 4095, 16378) + m.IntN(3) - 1
	}
	b, letters := make([]byte, size), pick(m, 2, 256)
	for i := range b {
		b[i] = byte('0' + m.IntN(letters))
	}
	return b
}

func (m maker) number() []byte {
	return strconv.AppendInt(nil, pick[int64](m, 1, -1)<<m.IntN(64)+m.Int64N(5)-2, 10)
}

func (m maker) future() int64 { return nowMs + m.Int64N(1<<m.IntN(40)) }

func (m maker) fill(v *datatypes.Value, t object.Type) {
	limits := datatypes.PackLimits{Entries: 128, Value: 64}
	element, timed := pick(m, m.text, m.number), m.IntN(2) == 0
	size := 1 + m.IntN(pick(m, 3, 20, 600))
	switch t {
	case object.TypeStream:
		m.stream(stream.Of(v), size-1)
		return
	case object.TypeBloom:
		_ = bloom.Of(v).Reserve(bloom.Shape{Capacity: 20, ErrorRate: 0.01, Expansion: m.Int64N(3)})
	}
	for range size {
		switch t {
		case object.TypeList:
			list.Of(v).Push(pick(m, list.Left, list.Right), list.Limits{Node: -1, Depth: 1}, element())
		case object.TypeHash:
			deadline := int64(hash.Never)
			if timed {
				deadline = pick(m, deadline, m.future())
			}
			hash.Of(v).Set(element(), element(), deadline, limits)
		case object.TypeSet:
			set.Of(v).Add(element(), set.Limits{Integers: 512, Pack: limits})
		case object.TypeZSet:
			zset.Of(v).Add(element(), pick(m, 0, 1, m.NormFloat64(), math.Inf(1), math.Inf(-1)), zset.Options{}, limits)
		default:
			_, _ = bloom.Of(v).Add(element()) // A full filter is as good.
		}
	}
}

func (m maker) stream(s stream.Stream, entries int) {
	var id stream.ID
	for range entries {
		id = pick(m, stream.ID{Ms: id.Ms, Seq: id.Seq + 1}, stream.ID{Ms: id.Ms + 1<<m.IntN(50), Seq: m.Uint64() >> (1 + m.IntN(63))})
		fields := pick(m, [][]byte{[]byte("a"), m.text()}, [][]byte{[]byte("7"), m.text(), m.text(), m.text()})
		s.Add(id, fields, stream.NodeLimits{Entries: 10})
		if m.IntN(5) == 0 {
			s.Delete(id)
		}
	}
	for i := range m.IntN(3) {
		g := s.AddGroup(fmt.Append(nil, i), stream.Position{LastID: id, Read: m.Int64N(3) - 1})
		for j := range m.IntN(3) {
			c := g.AddConsumer(fmt.Append(m.text(), "-", j), m.future())
			for range m.IntN(40) {
				g.SetPending(stream.Pending{ID: stream.ID{Ms: m.Uint64N(50), Seq: 1}, Owner: c, Time: m.future(), Deliveries: m.Int64N(100)})
			}
		}
	}
}

func (m maker) keyspace() *keyspace.Keyspace {
	ks := newKeyspace()
	for i := range 40 {
		var k keyspace.Key
		name, t := fmt.Append(m.text(), "-", i), object.Type(m.IntN(int(object.TypeBloom)+1))
		ks.DB(pick(m, 0, 0, 15)).Open(&k, newHasher().Sum(name), name, 0)
		if t == object.TypeString {
			k.SetString(object.Compact(pick(m, m.text(), m.text(), make([]byte, m.IntN(300_000)))), object.NoDeadline)
		} else {
			k.CreateEmpty(t)
			m.fill(k.Value(), t)
			k.NoteFieldDeadlines()
		}
		k.SetDeadline(pick(m, object.NoDeadline, m.future()))
	}
	return ks
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := maker{rand.New(rand.NewPCG(seed, 0))}
			ks := m.keyspace()
			want := contents(ks)
			file := save(t, ks, &rdb.Encoder{Now: now(), Compress: seed%2 == 0, PauseAt: m.IntN(5000)})

			o := options()
			c := o.Config
			c.ListMaxListpackSize, c.ListCompressDepth, c.ListPackedThreshold = pick(m, -2, -5, 1, 7), m.IntN(3), pick(m, 0, 10)
			entries, longest := pick(m, 0, 128, 1000), pick(m, 3, 64, 1<<20)
			c.HashMaxListpackEntries, c.SetMaxListpackEntries, c.ZSetMaxListpackEntries = entries, entries, entries
			c.HashMaxListpackValue, c.SetMaxListpackValue, c.ZSetMaxListpackValue = int64(longest), longest, int64(longest)
			loaded, summary, err := load(t, file, o)
			require.NoError(t, err)
			require.Equal(t, len(want), summary.Keys)
			requireSame(t, want, contents(loaded))

			var entry object.Object
			for ref := range ks.DB(0).All() {
				ks.DB(0).Peek(&entry, ref)
				e := rdb.Encoder{Now: now(), Compress: true}
				e.Payload(&entry)
				got, err := restore(t, e.Buffer)
				require.NoError(t, err)
				want := valueOf(&entry)
				got.Deadline = want.Deadline
				require.Equal(t, want, got)
			}
		})
	}
}

func TestEntryDoesNotAllocate(t *testing.T) {
	db := mustLoad(t, fixture(t, "redis-8.8", "dump.rdb")).DB(0)
	e := rdb.Encoder{Now: now(), Compress: true}
	var o object.Object
	for ref := range db.All() {
		db.Peek(&o, ref)
		require.Zero(t, testing.AllocsPerRun(2, func() { e.Buffer = e.Buffer[:0]; e.Entry(&o) }), "%s", o.Key())
	}
}
