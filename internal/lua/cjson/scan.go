package cjson

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"miniredisd/internal/lua"
)

// token is a kind of token, or of mistake.
type token uint8

const (
	badToken token = iota
	badNumber
	badEscape
	badUnicode
	badEnd
	tokenObject
	tokenObjectEnd
	tokenArray
	tokenArrayEnd
	tokenColon
	tokenComma
	tokenString
	tokenNumber
	tokenBoolean
	tokenNull
	tokenEnd
)

// String returns what error messages call t.
func (t token) String() string {
	return [...]string{
		badToken:       "invalid token",
		badNumber:      "invalid number",
		badEscape:      "invalid escape code",
		badUnicode:     "invalid unicode escape code",
		badEnd:         "unexpected end of string",
		tokenObject:    "T_OBJ_BEGIN",
		tokenObjectEnd: "T_OBJ_END",
		tokenArray:     "T_ARR_BEGIN",
		tokenArrayEnd:  "T_ARR_END",
		tokenColon:     "T_COLON",
		tokenComma:     "T_COMMA",
		tokenString:    "T_STRING",
		tokenNumber:    "T_NUMBER",
		tokenBoolean:   "T_BOOLEAN",
		tokenNull:      "T_NULL",
		tokenEnd:       "T_END",
	}[t]
}

// punctuation holds the tokens of one byte. As in Redis, a zero byte ends the document.
var punctuation = [256]token{
	'{': tokenObject, '}': tokenObjectEnd, '[': tokenArray, ']': tokenArrayEnd,
	':': tokenColon, ',': tokenComma, 0: tokenEnd,
}

// scanner splits a document into tokens.
type scanner struct {
	input   string
	lenient bool // Whether to take numbers that C has and JSON has not.

	token      token
	start, end int     // Of the token. For a mistake, start is where it is.
	text       string  // Of a tokenString, without its escapes.
	number     float64 // Of a tokenNumber.
}

// at returns the byte at i, or 0 past the end.
func (s *scanner) at(i int) byte {
	if i < len(s.input) {
		return s.input[i]
	}
	return 0
}

// advance moves to the next token.
func (s *scanner) advance() {
	c := s.at(s.end)
	for ; c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = s.at(s.end) {
		s.end++
	}
	s.start = s.end
	switch {
	case punctuation[c] != badToken:
		s.token = punctuation[c]
		s.end++
	case c == '"':
		s.token = s.scanString()
	case isDigit(c) || c == '-':
		s.token = s.scanNumber()
	case s.skip("true") || s.skip("false"):
		s.token = tokenBoolean
	case s.skip("null"):
		s.token = tokenNull
	case s.lenient && (c == '+' || s.hasWord(s.start, "inf") || s.hasWord(s.start, "nan")):
		s.token = s.scanNumber()
	default:
		s.token = badToken
	}
}

func (s *scanner) skip(word string) bool {
	found := strings.HasPrefix(s.input[s.end:], word)
	if found {
		s.end += len(word)
	}
	return found
}

// hasWord reports whether a word is at i, in capitals or not.
func (s *scanner) hasWord(i int, word string) bool {
	return s.at(i)|0x20 == word[0] && strings.EqualFold(s.input[i:min(i+len(word), len(s.input))], word)
}

func (s *scanner) scanString() token {
	var unescaped []byte // What comes before input[plain:], once there has been an escape.
	for plain := s.start + 1; ; {
		i := plain
		for c := s.at(i); c != '"' && c != '\\' && c != 0; c = s.at(i) {
			i++
		}
		switch s.at(i) {
		case 0:
			s.start = i
			return badEnd
		case '"':
			s.text, s.end = s.input[plain:i], i+1
			if unescaped != nil {
				s.text = string(append(unescaped, s.text...))
			}
			return tokenString
		}
		r, size, found := s.escape(i)
		if found != tokenString {
			s.start = i
			return found
		}
		if unescaped == nil {
			unescaped = make([]byte, 0, 256) // On the stack.
		}
		unescaped = utf8.AppendRune(append(unescaped, s.input[plain:i]...), r)
		plain = i + size
	}
}

// escape reads the escape at i, and returns tokenString or its mistake.
func (s *scanner) escape(i int) (r rune, size int, found token) {
	if s.at(i+1) != 'u' {
		letter := strings.IndexByte(escapeLetters, s.at(i+1))
		if letter < 0 {
			return 0, 0, badEscape
		}
		return rune(escapedBytes[letter]), 2, tokenString
	}
	r, ok := s.codeUnit(i)
	size = codeUnitSize
	if utf16.IsSurrogate(r) {
		low, _ := s.codeUnit(i + size)
		r, size = utf16.DecodeRune(r, low), 2*size
		ok = r != utf8.RuneError
	}
	if !ok {
		return 0, 0, badUnicode
	}
	return r, size, tokenString
}

const codeUnitSize = len(`\u0000`)

func (s *scanner) codeUnit(i int) (rune, bool) {
	if i+codeUnitSize > len(s.input) || s.input[i:i+2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(s.input[i+2:i+codeUnitSize], 16, 16)
	return rune(n), err == nil
}

// scanNumber takes the longest number in C's syntax, so "1e" is 1 and then a bad token.
func (s *scanner) scanNumber() token {
	i := s.skipSign(s.start)
	foreign := true // To JSON.
	switch {
	case s.hasWord(i, "infinity"):
		s.end = i + len("infinity")
	case s.hasWord(i, "inf"):
		s.end = i + len("inf")
	case s.hasWord(i, "nan"):
		s.end = i + len("nan")
		if s.at(s.end) == '(' {
			if j := s.skipAll(s.end+1, isWordByte); s.at(j) == ')' {
				s.end = j + 1
			}
		}
	case s.at(i) == '0' && s.hasWord(i+1, "x"):
		if s.end = s.skipFloat(i+2, isHexDigit, 'p'); s.end == i+2 {
			s.end = i + 1
		}
	default:
		s.end = s.skipFloat(i, isDigit, 'e')
		foreign = s.at(i) == '0' && isDigit(s.at(i+1))
	}
	var ok bool
	if s.number, ok = lua.ParseNumber(s.input[s.start:s.end]); !ok || foreign && !s.lenient {
		return badNumber
	}
	return tokenNumber
}

// skipFloat returns the end of the digits, fraction and exponent at i, or i if there is no digit.
func (s *scanner) skipFloat(i int, digit func(byte) bool, exponent byte) int {
	end := s.skipAll(i, digit)
	if s.at(end) == '.' && (end > i || digit(s.at(end+1))) {
		end = s.skipAll(end+1, digit)
	}
	if end > i && s.at(end)|0x20 == exponent {
		if j := s.skipSign(end + 1); isDigit(s.at(j)) {
			return s.skipAll(j, isDigit)
		}
	}
	return end
}

func (s *scanner) skipSign(i int) int {
	if c := s.at(i); c == '-' || c == '+' {
		return i + 1
	}
	return i
}

func (s *scanner) skipAll(i int, wanted func(byte) bool) int {
	for wanted(s.at(i)) {
		i++
	}
	return i
}

func isDigit(c byte) bool    { return c-'0' < 10 }
func isHexDigit(c byte) bool { return isDigit(c) || c|0x20-'a' < 6 }
func isWordByte(c byte) bool { return isDigit(c) || c|0x20-'a' < 26 || c == '_' }
