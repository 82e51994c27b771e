package hashtable

import (
	"encoding/binary"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/arena"
	"miniredisd/sds"
)

// fixture is a table whose entries are a deadline and a key, beside a map that models it.
type fixture struct {
	Table
	model map[string]arena.Ref
}

func newFixture(t *testing.T, seed uint64) *fixture {
	t.Helper()
	a := arena.New()
	t.Cleanup(a.Close)
	return &fixture{
		Table: Table{Header: new(Header), Arena: a, Hasher: NewRepeatableHasher(seed), KeyAt: 8, DeadlineOf: deadlineOf},
		model: map[string]arena.Ref{},
	}
}

func (f *fixture) add(n int, deadline int64) {
	key := strconv.Itoa(n)
	if f.model[key] != 0 {
		return
	}
	ref, block := f.Arena.Alloc(8 + sds.Size(len(key)))
	binary.LittleEndian.PutUint64(block, uint64(deadline))
	sds.Put(block[8:], []byte(key))
	f.Insert(f.Hash(ref), ref)
	f.model[key] = ref
}

func (f *fixture) remove(key string) {
	if ref := f.model[key]; ref != 0 {
		f.Remove(f.Hash(ref), ref)
		f.Arena.Free(ref)
		delete(f.model, key)
	}
}

func deadlineOf(entry []byte) int64 { return int64(binary.LittleEndian.Uint64(entry)) }

func (f *fixture) check(t *testing.T) {
	t.Helper()
	require.NoError(t, f.Check())
	require.NoError(t, f.Arena.Check())
	found, size := map[string]arena.Ref{}, f.Footprint()
	for ref := range f.All() {
		found[string(f.Key(ref))] = ref
		size += len(f.Arena.Bytes(ref))
	}
	require.Equal(t, f.model, found)
	require.Equal(t, len(f.model), f.Len())
	require.EqualValues(t, f.Arena.Used(), size)
}

func TestBucketIsOneCacheLine(t *testing.T) {
	require.Equal(t, bucketSize, arena.SizeOf[bucket]())
}

func TestAgreesWithAMapWhileGrowingAndShrinking(t *testing.T) {
	f, random := newFixture(t, 1), rand.New(rand.NewPCG(1, 1))
	const keys = 30_000
	for _, addPercent := range []int{95, 50, 3, 80, 0} {
		for range 2 * keys {
			n := random.IntN(keys)
			key := []byte(strconv.Itoa(n))
			if got := f.Find(f.Hasher.Sum(key), key); got != f.model[string(key)] {
				t.Fatalf("Find(%s) = %d, want %d", key, got, f.model[string(key)])
			}
			if random.IntN(100) < addPercent {
				f.add(n, random.Int64N(1<<30))
			} else {
				f.remove(string(key))
			}
		}
		f.check(t)
	}
	for key := range f.model {
		f.remove(key)
	}
	require.Zero(t, f.Arena.Used())
}

func TestScanFindsEveryEntryThatStays(t *testing.T) {
	for seed := range uint64(20) {
		f, random := newFixture(t, seed), rand.New(rand.NewPCG(seed, 0))
		staying := 130 + random.IntN(200)
		for n := range staying {
			f.add(n, Never)
		}
		seen, end := map[string]bool{}, staying
		var refs []arena.Ref
		for cursor, first := uint64(0), true; first || cursor != 0; first = false {
			cursor, refs = f.Scan(cursor, refs[:0])
			for _, ref := range refs {
				seen[string(f.Key(ref))] = true
			}
			for goal := staying + random.IntN(1<<random.IntN(12)); end != goal; {
				if end < goal {
					f.add(end, Never)
					end++
				} else {
					end--
					f.remove(strconv.Itoa(end))
				}
			}
		}
		for n := range staying {
			require.True(t, seen[strconv.Itoa(n)], "seed %d: key %d was missed", seed, n)
		}
	}
}

func TestScanOfAStillTableRepeatsNothing(t *testing.T) {
	f := newFixture(t, 2)
	for n := range 600 {
		f.add(n, Never)
		cursor, refs := f.Scan(0, nil)
		for cursor != 0 {
			cursor, refs = f.Scan(cursor, refs)
		}
		require.Len(t, refs, n+1)
	}
}

func TestSweepFindsExactlyWhatIsDueAndSkipsTheRest(t *testing.T) {
	f := newFixture(t, 3)
	const keys, every = 40_000, 1000
	for n := range keys {
		f.add(n, 1<<40)
		if n%every == 0 {
			f.add(keys+n, int64(5000+n))
		}
	}
	sweep := func(now int64) (removed, looked int) {
		f.DeadlineOf = func(entry []byte) int64 { looked++; return deadlineOf(entry) }
		for cursor, first := 0, true; first || cursor != 0; first = false {
			var due []arena.Ref
			cursor, due = f.Sweep(cursor, now, nil)
			for _, ref := range due {
				f.remove(string(f.Key(ref)))
				removed++
			}
		}
		return removed, looked
	}

	removed, _ := sweep(5000)
	require.Zero(t, removed, "a deadline is the last instant of life")
	removed, looked := sweep(5001 + keys/2)
	require.Equal(t, keys/every/2+1, removed)
	require.Less(t, looked, keys/20)
	_, looked = sweep(5001 + keys/2)
	require.Zero(t, looked)
	f.check(t)
}

func TestRandomIsFair(t *testing.T) {
	f, random := newFixture(t, 4), rand.New(rand.NewPCG(4, 4))
	require.Zero(t, f.Random(random))
	const keys, each = 300, 400
	for n := range keys {
		f.add(n, Never)
	}
	picks := map[arena.Ref]int{}
	for range keys * each {
		picks[f.Random(random)]++
	}
	for _, ref := range f.model {
		require.InDelta(t, each, picks[ref], each/4)
	}
}

func TestDismantleHandsOverEverything(t *testing.T) {
	f := newFixture(t, 5)
	for n := range 20_000 {
		f.add(n, Never)
	}
	var refs []arena.Ref
	for more := true; more; {
		refs, more = f.Dismantle(refs)
	}
	for _, ref := range refs {
		f.Arena.Free(ref)
	}
	require.Len(t, refs, 20_000)
	require.Equal(t, Header{}, *f.Header)
	require.Zero(t, f.Arena.Used())
}

func TestOnlyTheRepeatableHasherRepeats(t *testing.T) {
	key := []byte("key")
	require.Equal(t, NewRepeatableHasher(7).Sum(key), NewRepeatableHasher(7).Sum(key))
	require.NotEqual(t, NewRepeatableHasher(7).Sum(key), NewRepeatableHasher(8).Sum(key))
	require.NotEqual(t, NewHasher().Sum(key), NewHasher().Sum(key))
}

func TestASmallTableGrowsInSmallSteps(t *testing.T) {
	f := newFixture(t, 1)
	for n := range growAt * segmentLen {
		before := f.Footprint()
		f.add(n, Never)
		require.LessOrEqual(t, f.Footprint()-before, 9<<10, "at %d entries", n)
	}
}
