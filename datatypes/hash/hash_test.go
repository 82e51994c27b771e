package hash

import (
	"maps"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
)

const start = int64(1_800_000_000_000)

func newHash() Hash {
	return Create(datatypes.NewValue(&datatypes.Heap{Arena: arena.NewOnHeap(), Hasher: hashtable.NewRepeatableHasher(1)}))
}

func numbered(i int) []byte { return []byte("f" + strconv.Itoa(i)) }

func free(h Hash) {
	for h.FreeSome() {
	}
	h.v.Arena().Free(h.v.Ref())
}

type state struct {
	value    string
	deadline int64
}

type contents map[string]state

func (c contents) add(field, value []byte, deadline int64) {
	c[string(field)] = state{string(value), deadline}
}

// A machine does the same things to a hash and to a map.
type machine struct {
	hash   Hash
	model  contents
	limits datatypes.PackLimits
	now    int64
}

var (
	fields = rapid.OneOf(rapid.StringMatching(`[a-d]{0,3}`), rapid.Map(rapid.IntRange(-3, 200), strconv.Itoa))
	values = rapid.OneOf(
		fields, rapid.Map(rapid.Int(), strconv.Itoa),
		rapid.Map(rapid.IntRange(0, 300), func(n int) string { return strings.Repeat("\xfe", n) }),
	)
)

func (m *machine) deadline(t *rapid.T, special ...int64) int64 {
	return rapid.OneOf(rapid.SampledFrom(special), rapid.Int64Range(m.now, m.now+5000)).Draw(t, "deadline")
}

func (m *machine) living() contents {
	living := maps.Clone(m.model)
	maps.DeleteFunc(living, func(_ string, s state) bool { return s.deadline < m.now })
	return living
}

func (m *machine) Set(t *rapid.T) {
	for _, field := range rapid.SliceOfN(fields, 1, 30).Draw(t, "fields") {
		value, deadline := values.Draw(t, "value"), int64(Never)
		if rapid.IntRange(0, 3).Draw(t, "volatile") == 3 {
			deadline = m.deadline(t, Keep, 1<<46)
		}
		old, found := m.model[field]
		require.Equal(t, !found, m.hash.Set([]byte(field), []byte(value), deadline, m.limits))
		if !found {
			old.deadline = Never
		}
		m.model[field] = state{value, orKept(deadline, old.deadline)}
	}
}

func (m *machine) SetDeadline(t *rapid.T) {
	field, deadline := fields.Draw(t, "field"), m.deadline(t, Never)
	m.hash.SetDeadline([]byte(field), deadline)
	if old, found := m.model[field]; found {
		m.model[field] = state{old.value, deadline}
	}
}

func (m *machine) Delete(t *rapid.T) {
	for _, field := range rapid.SliceOfN(fields, 1, 30).Draw(t, "fields") {
		_, found := m.model[field]
		require.Equal(t, found, m.hash.Delete([]byte(field)))
		delete(m.model, field)
	}
}

func (m *machine) Get(t *rapid.T) {
	field := fields.Draw(t, "field")
	want, living := m.living()[field]
	value, found := m.hash.Get([]byte(field), m.now)
	require.Equal(t, living, found)
	require.Equal(t, want.value, string(value))
}

func (m *machine) Wait(t *rapid.T) { m.now += rapid.Int64Range(1, 3000).Draw(t, "milliseconds") }

func (m *machine) Expire(t *rapid.T) {
	living, removed := m.living(), 0
	for m.hash.Earliest() < m.now {
		removed += m.hash.ExpireSome(m.now, ignore)
	}
	require.Equal(t, len(m.model)-len(living), removed)
	m.model = living
}

func ignore([]byte) {}

func (m *machine) Pick(t *rapid.T) {
	s := datatypes.Pick{
		Count: rapid.IntRange(0, 40).Draw(t, "count"), Repeats: rapid.Bool().Draw(t, "repeats"),
		Random: rand.New(rand.NewPCG(1, 2)),
	}
	living, picked, picks := m.living(), contents{}, 0
	removed := m.hash.Pick(s, m.now, ignore, func(field, value []byte, deadline int64) {
		picked.add(field, value, deadline)
		picks++
	})
	require.Subset(t, living, picked)
	if s.Repeats && len(living) > 0 {
		require.Equal(t, s.Count, picks)
	} else {
		require.Equal(t, min(s.Count, len(living)), picks)
		require.Len(t, picked, picks)
	}

	before := len(m.model)
	maps.DeleteFunc(m.model, func(field string, s state) bool {
		_, found := m.hash.Deadline([]byte(field))
		return !found && s.deadline < m.now
	})
	require.Equal(t, before-len(m.model), removed)
}

// Copy goes on with a copy, and frees the original.
func (m *machine) Copy(*rapid.T) {
	v := datatypes.NewValue(m.hash.v.Heap)
	copy(v.Resize(m.hash.Size(), 0), m.hash.v.Bytes()[:m.hash.Size()])
	Of(v).Unshare()
	free(m.hash)
	m.hash = Of(v)
}

func (m *machine) Check(t *rapid.T) {
	h := m.hash
	require.NoError(t, h.Check())
	require.Equal(t, len(m.model), h.Len())
	require.EqualValues(t, h.v.Arena().Used(), len(h.v.Block())+h.Owned())
	require.True(t, h.Len() <= m.limits.Entries || h.Encoding() == "hashtable")

	living, each, scanned := m.living(), contents{}, contents{}
	h.Each(m.now, each.add)
	for cursor, _ := h.Scan(0, m.now, scanned.add); cursor != 0; {
		cursor, _ = h.Scan(cursor, m.now, scanned.add)
	}
	require.Equal(t, living, each)
	require.Equal(t, len(living), h.Living(m.now))
	require.Equal(t, living, scanned)
	require.False(t, h.AllDue(m.now) && len(living) > 0)

	earliest := int64(Never)
	for _, s := range m.model {
		earliest = min(earliest, s.deadline)
	}
	require.LessOrEqual(t, h.Earliest(), earliest)
	require.Equal(t, earliest == Never, h.Earliest() == Never)
}

func TestAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &machine{hash: newHash(), model: contents{}, now: start, limits: datatypes.PackLimits{
			Entries: rapid.SampledFrom([]int{512, 20, 0}).Draw(t, "entries"),
			Value:   rapid.SampledFrom([]int64{1000, 250}).Draw(t, "value"),
		}}
		t.Repeat(rapid.StateMachineActions(m))
		free(m.hash)
		require.Zero(t, m.hash.v.Arena().Used())
	})
}

func TestLayouts(t *testing.T) {
	h, limits := newHash(), datatypes.PackLimits{Entries: 2, Value: 64}
	tail := func() string { return string(h.v.Bytes()[:h.Size()]) }
	h.Set([]byte("a"), []byte("xy"), Never, limits)
	h.Set([]byte("b"), []byte("7"), Never, limits)
	require.Equal(t, "\x04\x08\x01a\x02xy\x01b\x87", tail())

	h.SetDeadline([]byte("b"), 0x1234)
	require.Equal(t, "\x01\x06\x0c\x01b\x87\xf2\x12\x34\x01a\x02xy\x80", tail())

	h.Set([]byte("field:000001"), []byte("sixteen bytes..."), Never, limits)
	table := h.table()
	_, ref := table.locate([]byte("field:000001"))
	require.Len(t, table.entry(ref), 30)
}

func TestNoValueLooksLikeADeadline(t *testing.T) {
	elements := []listpack.Element{listpack.Int(math.MinInt64), listpack.Int(math.MaxInt64)}
	for n := range 300 {
		elements = append(elements, listpack.Int(int64(n)), listpack.Int(1<<(n%63)), listpack.Bytes(make([]byte, n)))
	}
	for _, e := range elements {
		b := make([]byte, e.Size())
		e.Put(b)
		require.NotEqualValues(t, deadlineTag, b[0])
	}
}

func TestLargeHashExpiresAndIsFreedInSteps(t *testing.T) {
	const n = 40_000
	h := newHash()
	for i := range n {
		h.Set(numbered(i), []byte("v"), start+int64(i%4)*10_000, datatypes.PackLimits{})
	}
	for _, now := range []int64{start + 1, start + 20_000} {
		before := h.Len()
		for h.Earliest() < now {
			require.Less(t, h.ExpireSome(now, ignore), n/8)
		}
		require.Equal(t, before-n/4, h.Len())
		require.NoError(t, h.Check())
	}
	require.False(t, h.AllDue(start+30_000))
	require.True(t, h.AllDue(start+30_001))

	steps := 0
	for h.FreeSome() {
		steps++
	}
	require.Greater(t, steps, n/2/(2*datatypes.FreeStep))
	require.EqualValues(t, len(h.v.Block()), h.v.Arena().Used())
}

func TestPickIsFairAmongDueFields(t *testing.T) {
	const living, picks = 20, 20_000
	pick, seen := datatypes.Pick{Count: 4, Random: rand.New(rand.NewPCG(1, 2))}, map[string]int{}
	h := newHash()
	for i := range living {
		h.Set(numbered(i), nil, Never, datatypes.PackLimits{})
	}
	for range picks / pick.Count {
		for i := range 5 {
			h.Set(numbered(living+i), nil, start, datatypes.PackLimits{})
		}
		h.Pick(pick, start+1, ignore, func(field, _ []byte, _ int64) { seen[string(field)]++ })
	}
	require.Len(t, seen, living)
	for _, times := range seen {
		require.InEpsilon(t, picks/living, times, 0.15)
	}
}
