package lcs

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFindChoosesAsRedisDoes(t *testing.T) {
	for _, test := range []struct {
		a, b, common string
		matches      []Match
	}{
		{"", "abc", "", nil},
		{"abc", "xyz", "", nil},
		{"ab", "ba", "b", []Match{{1, 1, 0, 0}}},
		{"aaa", "a", "a", []Match{{2, 2, 0, 0}}},
		{"kitchen", "sitting", "itn", []Match{{6, 6, 5, 5}, {1, 2, 1, 2}}},
		{"one two", "one, two", "one two", []Match{{3, 6, 4, 7}, {0, 2, 0, 2}}},
	} {
		common, matches := Find([]byte(test.a), []byte(test.b))
		assert.Equal(t, test.common, string(common))
		assert.Equal(t, test.matches, matches, "%q and %q", test.a, test.b)
	}
}

// textbook returns the pairs of positions in the subsequence, last first.
func textbook(a, b []byte) (pairs [][2]int) {
	l := make([][]int, len(a)+1)
	l[0] = make([]int, len(b)+1)
	for i := range a {
		l[i+1] = make([]int, len(b)+1)
		for j := range b {
			l[i+1][j+1] = max(l[i][j+1], l[i+1][j])
			if a[i] == b[j] {
				l[i+1][j+1] = l[i][j] + 1
			}
		}
	}
	for i, j := len(a), len(b); i > 0 && j > 0; {
		switch {
		case a[i-1] == b[j-1]:
			i, j = i-1, j-1
			pairs = append(pairs, [2]int{i, j})
		case l[i-1][j] > l[i][j-1]:
			i--
		default:
			j--
		}
	}
	return pairs
}

func randomText(random *rand.Rand, length, alphabet int) []byte {
	text := make([]byte, length)
	for i := range text {
		text[i] = byte(random.IntN(alphabet))
	}
	return text
}

func TestAgreesWithTheTextbook(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		alphabet := 1 << random.IntN(9)
		a, b := randomText(random, random.IntN(200), alphabet), randomText(random, random.IntN(200), alphabet)
		common, matches := Find(a, b)
		var pairs [][2]int
		text := []byte{}
		for _, m := range matches {
			require.Equal(t, a[m.AStart:m.AEnd+1], b[m.BStart:m.BEnd+1])
			for i := m.AEnd; i >= m.AStart; i-- {
				pairs, text = append(pairs, [2]int{i, i - m.AEnd + m.BEnd}), append(text, a[i])
			}
		}
		slices.Reverse(text)
		require.Equal(t, textbook(a, b), pairs)
		require.Equal(t, text, common)
		require.Len(t, common, Length(a, b))
	}
}

func BenchmarkFind(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, length := range []int{16, 1000, 10_000} {
		x, y := randomText(random, length, 4), randomText(random, length, 4)
		b.Run(strconv.Itoa(length), func(b *testing.B) {
			for b.Loop() {
				Find(x, y)
			}
		})
	}
}
