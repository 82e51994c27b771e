package sorting

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestOrderAgreesWithAPlainSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rows []row
		for i, rank := range rapid.SliceOfN(rapid.Uint64(), 100, 500).Draw(t, "ranks") {
			rows = append(rows, row{start: i, rank: rank})
		}
		from := rapid.IntRange(0, len(rows)).Draw(t, "from")
		to := len(rows) - rapid.IntRange(0, len(rows)-from).Draw(t, "left out")

		compare := new(sorter).compare
		want := slices.SortedFunc(slices.Values(rows), compare)
		order(rows, from, to, compare)
		require.Equal(t, want[from:to], rows[from:to])
	})
}
