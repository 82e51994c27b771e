package resp

import "encoding/hex"

// SplitLine splits an inline command, or a setting's value, into words as
// redis-cli does.
//
// Double quotes take the escapes \xHH, \n, \r, \t, \b and \a, and a backslash
// before any other byte stands for that byte. Single quotes take only \'. A quote
// may open in the middle of a word but must close at its end: otherwise, or if it
// never closes, ok is false. The words are copies and do not point into line.
func SplitLine(line []byte) (words [][]byte, ok bool) {
	text := make([]byte, 0, len(line)) // All the words, end to end.
	for {
		for len(line) > 0 && isSpace(line[0]) {
			line = line[1:]
		}
		if len(line) == 0 {
			return words, true
		}
		start := len(text)
		if text, line, ok = appendWord(text, line); !ok {
			return nil, false
		}
		words = append(words, text[start:len(text):len(text)])
	}
}

// appendWord decodes the word that line starts with onto dst.
func appendWord(dst, line []byte) (text, rest []byte, ok bool) {
	for i, c := range line {
		switch c {
		case ' ', '\t', '\r', '\n': // As in Redis, \v and \f do not end a bare word.
			return dst, line[i:], true
		case '"', '\'':
			return appendQuoted(dst, line[i+1:], c)
		}
		dst = append(dst, c)
	}
	return dst, nil, true
}

// appendQuoted decodes line onto dst up to the closing quote.
func appendQuoted(dst, line []byte, quote byte) (text, rest []byte, ok bool) {
	for len(line) > 0 {
		c, width := line[0], 1
		if c == quote {
			return dst, line[1:], len(line) == 1 || isSpace(line[1])
		}
		if c == '\\' && len(line) > 1 && (quote == '"' || line[1] == quote) {
			c, width = unescape(line)
		}
		dst, line = append(dst, c), line[width:]
	}
	return nil, nil, false
}

// unescape decodes the escape that line starts with.
func unescape(line []byte) (c byte, width int) {
	switch line[1] {
	case 'n':
		return '\n', 2
	case 'r':
		return '\r', 2
	case 't':
		return '\t', 2
	case 'b':
		return '\b', 2
	case 'a':
		return '\a', 2
	case 'x':
		var decoded [1]byte
		if n, _ := hex.Decode(decoded[:], line[2:min(4, len(line))]); n == 1 {
			return decoded[0], 4
		}
	}
	return line[1], 2
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }
