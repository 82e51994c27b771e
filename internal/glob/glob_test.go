package glob

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		pattern string
		yes, no []string
	}{
		{``, []string{""}, []string{"a"}},
		{`*`, []string{"", "a"}, nil},
		{`**`, []string{"a"}, []string{""}},
		{`h?llo`, []string{"hello", "h?llo"}, []string{"hllo", "Hello", "helloo"}},
		{`a*b*c`, []string{"abc", "acbcbc"}, []string{"acb", "abcd"}},
		{`ab*bc`, []string{"abbc"}, []string{"abc"}},
		{`a**`, []string{"a", "ab"}, []string{"ba"}},
		{`[a-cx]`, []string{"b", "x"}, []string{"d", "-", "["}},
		{`[c-a]`, []string{"b"}, []string{"d"}},
		{`[^a]`, []string{"b", "^"}, []string{"a"}},
		{`[!a]`, []string{"!", "a"}, []string{"b"}},
		{`[ab`, []string{"a"}, []string{"[ab", "ab"}},
		{`[`, nil, []string{"[", "a"}},
		{`[^`, []string{"a"}, []string{""}},
		{`[]a]`, nil, []string{"]", "a", "a]"}},
		{`[a-]`, []string{"]", "_", "a"}, []string{"-"}},
		{`[\]]`, []string{"]"}, []string{`\`}},
		{`*[*]*`, []string{"a*b"}, []string{"ab"}},
		{`\*\a`, []string{"*a"}, []string{"ba"}},
		{`a\`, []string{`a\`}, []string{"a"}},
		{"[a-\xff]", []string{"z", "\x80"}, []string{"A"}},
	} {
		for _, text := range test.yes {
			assert.True(t, Match([]byte(test.pattern), []byte(text)), "%q on %q", test.pattern, text)
		}
		for _, text := range test.no {
			assert.False(t, Match([]byte(test.pattern), []byte(text)), "%q on %q", test.pattern, text)
		}
	}
}

func TestMatchFold(t *testing.T) {
	assert.True(t, MatchFold([]byte(`MAX*Cl[H-J]*\S`), []byte("maxclients")))
	assert.False(t, MatchFold([]byte(`[\H]z`), []byte("hz")))
	assert.False(t, MatchFold([]byte("@"), []byte("`")))
}

// A quadratic search would take minutes on some of these.
func TestExtremePatternsAreAnswered(t *testing.T) {
	repeat := strings.Repeat
	text := []byte(repeat("a", 300_000) + "b")
	for i, test := range []struct {
		pattern string
		want    bool
	}{
		{"*" + repeat("a", 60_000) + "b", true},
		{"*" + repeat("a", 60_000) + "b*", true},
		{"*" + repeat(`\a`, 60_000) + "c*", false},
		{repeat("a?", 60_000) + "*", true},
		{"*" + repeat("[ab]", MaxWildPiece-1) + "b*", true},
		{repeat("a*", 50) + "c", false},
		{repeat("*?", 50_000), true},
		{repeat("*?", 50_000) + "c", false},
	} {
		pattern := []byte(test.pattern)
		require.NoError(t, Check(pattern), "case %d", i)
		assert.Zero(t, testing.AllocsPerRun(1, func() {
			if Match(pattern, text) != test.want {
				t.Errorf("case %d: want %v", i, test.want)
			}
		}), "case %d", i)
	}
}

func TestCheckRefuses(t *testing.T) {
	for _, pattern := range []string{
		"*" + strings.Repeat("?", MaxWildPiece+1) + "*",
		"[" + strings.Repeat("a", MaxSet),
		strings.Repeat("*", MaxSet+1),
	} {
		assert.ErrorContains(t, Check([]byte(pattern)), "ERR pattern is too complex")
	}
}

func TestLinearSearchesFindTheFirstMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(n int, rare ...string) (s []byte) {
		for range n {
			if random.IntN(20) == 0 {
				s = append(s, rare[random.IntN(len(rare))]...)
			} else {
				s = append(s, 'a')
			}
		}
		return s
	}
	for range 500 {
		text := pick(400, "b", "A")
		p := cutPiece(pick(1+random.IntN(140), "b", "?", "[ab]", `\A`), len(text), random.IntN(2) == 0)
		from, want := random.IntN(20), -1
		for at := len(text); at >= from; at-- {
			if p.starts(text[at:]) {
				want = at
			}
		}
		require.Equal(t, want, p.indexShiftAnd(text, from))
		if !p.wild {
			require.Equal(t, want, p.indexRabinKarp(text, from))
		}
	}
}

// matchByTable tracks every prefix of text that the pattern so far can match.
func matchByTable(pattern, text []byte, fold bool) bool {
	reached := make([]bool, len(text)+1)
	reached[0] = true
	for at := 0; at < len(pattern); at = elementEnd(pattern, at) {
		next := make([]bool, len(reached))
		next[0] = reached[0] && pattern[at] == '*'
		for i, c := range text {
			if pattern[at] == '*' {
				next[i+1] = next[i] || reached[i+1]
			} else if reached[i] {
				_, next[i+1] = matchElement(pattern, at, c, fold)
			}
		}
		reached = next
	}
	return reached[len(text)]
}

func FuzzMatch(f *testing.F) {
	f.Add([]byte(`a*[^b-d]?*\**`), []byte("axyz*"), false)
	f.Add([]byte("*aaaaaaaaab*"), []byte(strings.Repeat("A", 900)+"b"), true)
	f.Fuzz(func(t *testing.T, pattern, text []byte, fold bool) {
		got := match(pattern, text, fold)
		if Check(pattern) == nil && len(text) > 0 {
			require.Equal(t, matchByTable(pattern, text, fold), got)
		}
	})
}

func BenchmarkMatch(b *testing.B) {
	for _, pattern := range []string{"user:*", "*:cart", "*:12??5*"} {
		b.Run(pattern, func(b *testing.B) {
			pattern, text := []byte(pattern), []byte("user:000012345:cart")
			for b.Loop() {
				Match(pattern, text)
			}
		})
	}
}
