package transcript

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The control characters that have an escape of their own, and those escapes' letters.
const (
	controls       = "\n\r\t\a\b"
	controlLetters = "nrtab"
)

var (
	firstWord = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|\\')*?)'|([^ "']+))(?: +|$)`)
	escape    = regexp.MustCompile(`\\(?:x[[:xdigit:]]{2}|.)`)
)

// splitWords splits a line into arguments, with redis-cli's quotes and escapes.
func splitWords(line string) ([]string, error) {
	var words []string
	for line = strings.TrimLeft(line, " "); line != ""; {
		m := firstWord.FindStringSubmatch(line)
		if m == nil {
			return nil, fmt.Errorf("bad quoting at %.40s", line)
		}
		doubleQuoted, singleQuoted, bare := m[1], m[2], m[3] // At most one is not empty.
		words = append(words,
			escape.ReplaceAllStringFunc(doubleQuoted, unescape)+strings.ReplaceAll(singleQuoted, `\'`, "'")+bare)
		line = line[len(m[0]):]
	}
	return words, nil
}

func unescape(sequence string) string {
	if code, err := strconv.ParseUint(sequence[2:], 16, 8); err == nil && sequence[1] == 'x' {
		return string([]byte{byte(code)})
	}
	if i := strings.Index(controlLetters, sequence[1:]); i >= 0 {
		return controls[i : i+1]
	}
	return sequence[1:]
}

// quote is the reverse of splitWords for one word. What it returns never looks like a hole.
func quote(text string) string {
	out := []byte{'"'}
	for i, c := range []byte(text) {
		switch control := strings.IndexByte(controls, c); {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case control >= 0:
			out = append(out, '\\', controlLetters[control])
		case c < ' ' || c > '~' || c == '{' && i > 0 && text[i-1] == '{':
			out = fmt.Appendf(out, `\x%02x`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}
