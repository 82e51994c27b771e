package listpack

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/datatypes"
	"miniredisd/internal/hashtable"
)

func TestBatchAgreesWithItsElements(t *testing.T) {
	text := rapid.OneOf(
		rapid.StringMatching(`[-01a]{0,4}`), rapid.StringN(28, 36, -1), rapid.StringN(120, 135, -1),
		rapid.Map(rapid.Int64(), func(n int64) string { return strconv.FormatInt(n, 10) }),
	)
	var b Batch // It is used again and again, as in a load.
	rapid.Check(t, func(t *rapid.T) {
		texts, room := rapid.SliceOfN(text, 1, 40).Draw(t, "texts"), rapid.IntRange(0, 40).Draw(t, "room")
		b.Reset()
		weight, longest := 0, 0
		for _, s := range texts {
			b.Add(Bytes(append(make([]byte, 0, room), s...)))
			weight, longest = weight+Of([]byte(s)).Weight(), max(longest, len(s))
		}
		require.Equal(t, weight, b.Weight(0, b.Len()))
		require.True(t, b.Within(int64(longest)) && !b.Within(int64(longest-1)))
		distinct := len(slices.Compact(slices.Sorted(slices.Values(texts)))) == len(texts)
		require.Equal(t, distinct, b.Distinct(1, hashtable.NewRepeatableHasher(1)))

		from := rapid.IntRange(0, len(texts)-1).Draw(t, "from")
		run := make([]byte, b.TwoWaySize(from, b.Len())+1)
		b.PutTwoWay(run, from, b.Len())
		c := First(0)
		for i := from; i < len(texts); i++ {
			var e Element
			e, c = c.Next(run)
			require.Equal(t, texts[i], string(e.Text(new(datatypes.Digits))))
			require.True(t, e.Equal(b.At(i)) && e.Equal(Of([]byte(texts[i]))))
		}
		require.Equal(t, Last(run, len(run)-1), c)
	})
}
