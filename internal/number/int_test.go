package number

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzParseInt checks that exactly the texts that strconv would write are accepted.
func FuzzParseInt(f *testing.F) {
	for _, seed := range []string{
		"0", "7", "-1", "", "-", "-0", "+1", "01", "-01", " 1", "1 ", "1.0", "1e3", "12:", "1/",
		"1234567:", "/2345678", "123\xf95678", "9223372036854775807", "9223372036854775808", "-9223372036854775808",
		"-9223372036854775809", "9999999999999999999", "18446744073709551617",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := strconv.ParseInt(text, 10, 64)
		got, ok := ParseInt([]byte(text))
		require.Equal(t, err == nil && strconv.FormatInt(want, 10) == text, ok, "%q", text)
		if ok {
			require.Equal(t, want, got)
		}
	})
}
