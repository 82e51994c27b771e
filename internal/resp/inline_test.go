package resp

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSplitLine(t *testing.T) {
	for line, want := range map[string][]string{
		"":                     nil,
		" \t\r\n":              nil,
		"  SET a\tb\rc ":       {"SET", "a", "b", "c"},
		`a"b c"`:               {"ab c"},
		`"" ''`:                {"", ""},
		`"\x4g\x41\q\X41\x"`:   {"x4gAqX41x"},
		`"\n\r\t\b\a\"\\\xfF"`: {"\n\r\t\b\a\"\\\xff"},
		`'a\\' \n"'`:           {`a\' \n"`},
		`a\n`:                  {`a\n`},
		"a\vb \vc\fd":          {"a\vb", "c\fd"},
		"\"a\"\vb":             {"a", "b"},
		"a\xa0b \x85\x00":      {"a\xa0b", "\x85\x00"},
	} {
		words, ok := SplitLine([]byte(line))
		require.True(t, ok, "%q", line)
		var got []string
		for _, word := range words {
			got = append(got, string(word))
		}
		assert.Equal(t, want, got, "%q", line)
	}
}

func TestSplitLineRefusesBadQuotes(t *testing.T) {
	for _, line := range []string{`"`, `'a`, `a"b"c`, `'a''b'`, `"a\`, `"a\"`, `'a\\'`, `"\x4`, `it's`} {
		_, ok := SplitLine([]byte(line))
		assert.False(t, ok, "%q", line)
	}
}

// FuzzSplitLine checks that quoting a line's words gives a line with the same words.
func FuzzSplitLine(f *testing.F) {
	f.Add([]byte(`SET "a\x00\n" 'b\'c' d""`))
	f.Fuzz(func(t *testing.T, line []byte) {
		words, _ := SplitLine(line)
		var quoted []byte
		for _, word := range words {
			quoted = append(quoted, '"')
			for _, c := range word {
				quoted = fmt.Appendf(quoted, `\x%02x`, c)
			}
			quoted = append(quoted, '"', ' ')
		}
		again, ok := SplitLine(quoted)
		require.True(t, ok)
		require.Equal(t, words, again)
	})
}
