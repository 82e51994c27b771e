package listpack

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

func TestLayout(t *testing.T) {
	for text, want := range map[string]string{
		"":     "\x00",
		"ab":   "\x02ab",
		"007":  "\x03007",
		"0":    "\x80",
		"112":  "\xf0",
		"113":  "\xf1\x71",
		"128":  "\xf2\x00\x80",
		"-128": "\xf1\x80",

		strconv.Itoa(math.MinInt64): "\xf8\x80\x00\x00\x00\x00\x00\x00\x00",
		strings.Repeat("x", 128):    "\xff\x80\x01" + strings.Repeat("x", 128),
	} {
		e := Of([]byte(text))
		b := make([]byte, e.Size())
		require.Equal(t, len(want), e.Put(b))
		require.Equal(t, want, string(b))
		require.Equal(t, len(want), Skip(b))
		read, size := Read(b)
		require.Equal(t, len(want), size)
		require.True(t, read.Equal(e))
	}
}

func TestAgreesWithASlice(t *testing.T) {
	texts := rapid.OneOf(
		rapid.StringMatching(`[ab]{0,3}`),
		rapid.Map(rapid.Int(), strconv.Itoa),
		rapid.Map(rapid.IntRange(120, 9000), func(n int) string { return strings.Repeat("x", n) }),
	)
	rapid.Check(t, func(t *rapid.T) {
		v := datatypes.NewValue(&datatypes.Heap{Arena: arena.NewOnHeap()})
		v.Bytes()[0] = 42
		p := Pack{Tail: &v.Tail, At: 1}
		p.Create()
		var model []string
		offsets := []int{0}

		t.Repeat(map[string]func(*rapid.T){"splice": func(t *rapid.T) {
			at := rapid.IntRange(0, len(model)).Draw(t, "at")
			remove := rapid.IntRange(0, len(model)-at).Draw(t, "remove")
			insert := rapid.SliceOfN(texts, 0, 70).Draw(t, "insert")
			var elements []Element
			for _, text := range insert {
				elements = append(elements, Of([]byte(text)))
			}
			p.Splice(offsets[at], remove, elements...)
			model = slices.Replace(model, at, at+remove, insert...)

			require.NoError(t, p.Check())
			require.Equal(t, len(model), p.Len())
			require.EqualValues(t, 42, v.Bytes()[0])
			require.Len(t, v.Block(), arena.BlockSize(p.End()))
			_, body := p.Open()
			offsets = offsets[:1]
			for i, text := range model {
				e, size := Read(body[offsets[i]:])
				require.Equal(t, text, string(e.Text(&v.Scratch[0])))
				offsets = append(offsets, offsets[i]+size)
			}

			wanted, want := texts.Draw(t, "wanted"), -1
			if i := slices.Index(model, wanted); i >= 0 {
				want = offsets[i]
			}
			require.Equal(t, want, Find(body, Of([]byte(wanted)), 1))
		}})
	})
}
