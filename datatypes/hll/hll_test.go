package hll

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func add(t require.TestingT, e *Editor, element []byte) {
	if _, err := e.Add(element); err != nil {
		require.NoError(t, err)
	}
}

func registersOf(t require.TestingT, h HLL) (r Registers) {
	require.NoError(t, r.Merge(h))
	return r
}

func TestValuesFromRedis(t *testing.T) {
	e := newOnHeap(Empty, 3000)
	add(t, e, []byte("a"))
	assert.Equal(t, "\x71\xa6\x84\x4e\x57", string(e.body()))

	e = newOnHeap(Empty, 3000)
	for i := range 5000 {
		add(t, e, fmt.Append(nil, "e", i))
	}
	count, err := e.Count()
	require.NoError(t, err)
	assert.EqualValues(t, 4968, count)
	assert.Len(t, e.HLL, 12304)
}

func TestAgreesWithAnArray(t *testing.T) {
	indexes := rapid.OneOf(rapid.IntRange(0, 12), rapid.IntRange(Size-12, Size-1), rapid.IntRange(0, Size-1))
	ranks := rapid.OneOf(rapid.Uint8Range(1, 2), rapid.Uint8Range(1, maxSparseRank+1))
	rapid.Check(t, func(t *rapid.T) {
		e := newOnHeap(Empty, rapid.SampledFrom([]int64{0, 40, 3000}).Draw(t, "limit"))
		var model Registers
		t.Repeat(map[string]func(*rapid.T){
			"raise": func(t *rapid.T) {
				index, rank := indexes.Draw(t, "index"), ranks.Draw(t, "rank")
				changed, err := e.raise(index, rank)
				require.NoError(t, err)
				require.Equal(t, rank > model[index], changed)
				model[index] = max(model[index], rank)
			},
			"assign": func(t *rapid.T) {
				for _, index := range rapid.SliceOf(indexes).Draw(t, "indexes") {
					model[index] = max(model[index], 2)
				}
				require.NoError(t, e.Assign(&model, false))
			},
			"": func(t *rapid.T) {
				require.True(t, model == registersOf(t, e.HLL))
				require.True(t, e.Dense() || int64(len(e.HLL)) <= max(e.MaxSparse, int64(len(Empty))))
			},
		})
		count, err := e.Count()
		require.NoError(t, err)
		require.Equal(t, model.Count(), count)
	})
}

func TestSeekAgreesWithReadingEachRun(t *testing.T) {
	// The second byte of a wide run may look like the start of any kind of run.
	anyByte := rapid.OneOf(rapid.Byte(), rapid.ByteRange(0x40, 0x42))
	rapid.Check(t, func(t *rapid.T) {
		body := rapid.SliceOfN(anyByte, rapid.IntRange(8, 150).Draw(t, "length"), 200).Draw(t, "body")
		for want := (cursor{}); want.at < len(body); {
			r := readRun(body, want.at)
			if r.Bytes == 0 {
				return // The body ends halfway through a run.
			}
			for _, index := range []int{want.first, want.first + r.Length - 1} {
				var got cursor
				require.Equal(t, r, got.seek(body, index))
				require.Equal(t, want, got)
			}
			want = cursor{at: want.at + r.Bytes, first: want.first + r.Length, previous: want.at}
		}
	})
}

func TestErrorMatchesTheory(t *testing.T) {
	const trials = 100
	random := rand.New(rand.NewPCG(1, 2))
	sizes := []int{1000, 10_000, 50_000}
	sums, squares := make([]float64, len(sizes)), make([]float64, len(sizes))
	var element [8]byte
	for range trials {
		e, n := newOnHeap(Empty, 3000), 0
		for i, size := range sizes {
			for ; n < size; n++ {
				binary.LittleEndian.PutUint64(element[:], random.Uint64())
				add(t, e, element[:])
			}
			count, err := e.Count()
			require.NoError(t, err)
			miss := float64(count)/float64(n) - 1
			sums[i], squares[i] = sums[i]+miss, squares[i]+miss*miss
		}
	}
	for i, size := range sizes {
		bias, spread := sums[i]/trials, math.Sqrt(squares[i]/trials)
		t.Logf("%d elements: bias %.3f%%, standard error %.3f%%", size, 100*bias, 100*spread)
		assert.InDelta(t, 0, bias, 3*StandardError/math.Sqrt(trials))
		// Theory gives 0.55% for few elements, rising to 0.81%. The trials measure it to about 7%.
		assert.Greater(t, spread, 0.8*0.0055)
		assert.Less(t, spread, 1.2*StandardError)
	}
}

func TestFullRegisters(t *testing.T) {
	e := newOnHeap(Empty, 0)
	full := Registers(bytes.Repeat([]byte{maxRank}, Size))
	require.NoError(t, e.Assign(&full, true))
	count, err := e.Count()
	require.NoError(t, err)
	assert.EqualValues(t, math.MaxInt64, count)

	raiseDense(e.body(), Size-1, maxRank+1)
	_, err = e.Count()
	assert.ErrorIs(t, err, ErrDamaged)
}

func TestSelfTest(t *testing.T) { require.NoError(t, SelfTest(rand.New(rand.NewPCG(3, 4)))) }

// FuzzSparse checks that adding and counting agree on what is damaged, and that it stays as it is.
func FuzzSparse(f *testing.F) {
	for _, body := range []string{
		"", "\x7f", "\x7f\xff", "\x7f\xffhello", "\x7f\xfe", "\x71\xa6\x84\x4e\x57", "\x80\x80\x80\x80\x80\x80\x80\x7f\xf8",
	} {
		f.Add([]byte(body), uint16(7), uint8(2))
	}
	f.Fuzz(func(t *testing.T, body []byte, index uint16, rank uint8) {
		text := Empty[:headerSize] + string(body)
		e := newOnHeap(text, 100)
		var want Registers
		damage := want.Merge(e.HLL)
		index, rank = index%Size, rank%maxRank+1
		changed, err := e.raise(int(index), rank)
		if damage != nil {
			require.False(t, changed)
			require.Equal(t, text, string(e.HLL))
			return
		}
		require.NoError(t, err)
		want[index] = max(want[index], rank)
		require.True(t, want == registersOf(t, e.HLL))
	})
}

// FuzzAnyString pads its input to the length of a dense string too.
func FuzzAnyString(f *testing.F) {
	f.Add([]byte(Empty))
	f.Add([]byte("HYLL\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xff"))
	f.Fuzz(func(t *testing.T, text []byte) {
		padded := make([]byte, denseSize)
		copy(padded, text)
		for _, text := range [][]byte{text, padded} {
			if h, err := Of(text); err == nil {
				count, damage := h.Count()
				require.GreaterOrEqual(t, count, int64(0))
				_, err = newOnHeap(string(text), 100).Add(text)
				require.True(t, err == nil || damage != nil)
			}
		}
	})
}
