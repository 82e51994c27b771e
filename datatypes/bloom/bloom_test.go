package bloom

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

func newChain() Chain { return Create(datatypes.NewValue(&datatypes.Heap{Arena: arena.NewOnHeap()})) }

func reserved(t require.TestingT, s Shape) Chain {
	c := newChain()
	require.NoError(t, c.Reserve(s))
	return c
}

func item(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func free(c Chain) {
	for more := true; more; {
		more = c.FreeSome()
	}
	c.v.Arena().Free(c.v.Ref())
}

func TestNeverForgets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := Shape{
			Capacity: rapid.Int64Range(1, 50).Draw(t, "capacity"), Expansion: rapid.Int64Range(0, 4).Draw(t, "expansion"),
			ErrorRate: rapid.Float64Range(1e-9, 0.99).Draw(t, "rate"),
		}
		c, added := reserved(t, shape), 0
		var model []int
		for n := range rapid.IntRange(0, 300).Draw(t, "items") {
			seen := c.Contains(item(n))
			isNew, err := c.Add(item(n))
			if !seen && shape.Expansion == 0 && added == int(shape.Capacity) {
				require.ErrorIs(t, err, ErrFull)
				continue
			}
			require.NoError(t, err)
			require.Equal(t, !seen, isNew)
			if model = append(model, n); isNew {
				added++
			}
		}

		loaded := newChain()
		require.NoError(t, loaded.LoadHeader(c.Header()))
		for at := int64(0); at < c.Bytes(); at += int64(len(c.Chunk(at))) {
			require.NoError(t, loaded.LoadChunk(at, c.Chunk(at)))
		}
		copied := Of(datatypes.NewValue(c.v.Heap))
		copy(copied.v.Resize(c.Size(), 0), c.v.Bytes()[:c.Size()])
		copied.Unshare()

		for _, c := range []Chain{c, loaded, copied} {
			require.NoError(t, c.Check())
			require.Equal(t, added, c.Len())
			for _, n := range model {
				require.True(t, c.Contains(item(n)))
			}
			free(c)
		}
		require.Zero(t, c.v.Arena().Used())
	})
}

func TestFalsePositivesMatchTheory(t *testing.T) {
	const items, trials = 35_000, 200_000
	for _, shape := range []Shape{
		{Capacity: items, ErrorRate: 0.1}, {Capacity: items, ErrorRate: 0.01}, {Capacity: items, ErrorRate: 0.001},
		{Capacity: items / 7, ErrorRate: 0.01, Expansion: 2},
	} {
		c := reserved(t, shape)
		for n := range items {
			_, err := c.Add(item(n))
			require.NoError(t, err)
		}
		mistakes := 0.0
		for n := range trials {
			if c.Contains(item(items + n)) {
				mistakes++
			}
		}

		// With k hashes and n items in m bits, a bit is set with a probability of 1 - e^(-kn/m).
		// Items that were taken for duplicates would have set no other bits, so they count too.
		right, n := 1.0, float64(items)/float64(c.Len())
		for _, f := range c.Filters() {
			k := float64(f.Hashes)
			right *= 1 - math.Pow(1-math.Exp(-k*n*float64(f.Items)/float64(8*f.Bytes)), k)
		}
		expected := (1 - right) * trials
		t.Logf("%+v: measured %.5f, theory %.5f", shape, mistakes/trials, 1-right)
		assert.InDelta(t, expected, mistakes, 4*math.Sqrt(expected)+0.02*expected)
		assert.Less(t, 1-right, 1.05*shape.ErrorRate)
	}
}

func TestLogIsTheCLibrarys(t *testing.T) {
	for x, want := range map[float64]float64{
		0.25:              -1.3862943611198906,
		0.1:               -2.3025850929940455,
		0.01:              -4.605170185988091,
		0.005:             -5.298317366548036,
		0.0003125:         -8.070906088787817,
		7.62939453125e-11: -23.2964275344893,
		5e-324:            -744.4400719213812,
	} {
		assert.Equal(t, want, preciseLog(x))
	}
}

func TestLimits(t *testing.T) {
	require.ErrorIs(t, newChain().Reserve(Shape{Capacity: MaxCapacity, ErrorRate: 1e-300}), ErrTooLarge)
	require.ErrorIs(t, newChain().Reserve(Shape{Capacity: 1, ErrorRate: 5e-324, Expansion: 2}), ErrTooLarge)

	for _, shape := range []Shape{
		{Capacity: 100_000, ErrorRate: 0.01, Expansion: MaxExpansion}, // by bytes
		{Capacity: 1, ErrorRate: 0.01, Expansion: 1},                  // by filters
	} {
		c := reserved(t, shape)
		var err error
		for n := 0; err == nil; n++ {
			_, err = c.Add(item(n))
		}
		require.ErrorIs(t, err, ErrTooLarge)
		require.NoError(t, c.Check())
		require.EqualValues(t, c.Capacity(), c.Len())
		free(c)
		require.Zero(t, c.v.Arena().Used())
	}
}

// FuzzLoad checks that what loads is a chain that works, and dumps the same header again.
func FuzzLoad(f *testing.F) {
	c := reserved(f, Shape{Capacity: 1, ErrorRate: 0.01, Expansion: 2})
	for n := range 3 {
		f.Add(c.Header(), int64(n), []byte("chunk"))
		_, err := c.Add(item(n))
		require.NoError(f, err)
	}
	header := c.Header()
	for i := range header {
		damaged := append([]byte(nil), header...)
		damaged[i] ^= 0x80
		f.Add(damaged, int64(i-5), []byte("chunk"))
	}
	f.Fuzz(func(t *testing.T, header []byte, offset int64, chunk []byte) {
		c := newChain()
		if c.LoadHeader(header) != nil {
			require.Zero(t, c.Owned())
			return
		}
		require.Equal(t, header, c.Header())
		if c.LoadChunk(offset, chunk) == nil {
			require.Equal(t, string(chunk), string(c.Chunk(offset)[:len(chunk)]))
		}
		_, err := c.Add(chunk)
		require.Equal(t, err == nil, c.Contains(chunk))
		require.NoError(t, c.Check())
	})
}
