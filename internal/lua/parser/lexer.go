package parser

import (
	"fmt"
	"strings"
)

// A token's kind is the keyword or symbol itself, or one of these.
const (
	kindName   = "<name>"
	kindNumber = "<number>"
	kindString = "<string>"
	kindEOF    = "<eof>"
)

type token struct {
	kind  string
	text  string // As messages quote it.
	value string // Of a string.
}

// lexer cuts source into tokens.
type lexer struct {
	rest     string
	line     int // On which the last token ended.
	isNumber func(string) bool
}

func (l *lexer) fail(message, near string) {
	near, _, _ = strings.Cut(near, "\x00")
	panic(&Error{l.line, fmt.Sprintf("%s near '%s'", message, near)})
}

func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	return taken
}

// peek returns the byte i places ahead, or 0 past the end.
func (l *lexer) peek(i int) byte {
	if i < len(l.rest) {
		return l.rest[i]
	}
	return 0
}

// span returns the first offset from i on whose byte is not accepted.
func (l *lexer) span(i int, accept func(byte) bool) int {
	for accept(l.peek(i)) {
		i++
	}
	return i
}

// skipLineBreak passes over \n, \r, \n\r or \r\n.
func (l *lexer) skipLineBreak() bool {
	first := l.peek(0)
	if !isLineBreak(first) {
		return false
	}
	if l.take(1); isLineBreak(l.peek(0)) && l.peek(0) != first {
		l.take(1)
	}
	l.line++
	return true
}

func (l *lexer) skipBlanks() {
	for {
		switch c := l.peek(0); {
		case l.skipLineBreak():
		case c == ' ' || c == '\t' || c == '\v' || c == '\f':
			l.take(1)
		case c == '-' && l.peek(1) == '-':
			l.take(2)
			if level, ok := l.longBracket('['); ok {
				l.longString(level, "comment")
			} else if end := strings.IndexAny(l.rest, "\r\n"); end >= 0 {
				l.take(end)
			} else {
				l.rest = ""
			}
		default:
			return
		}
	}
}

func (l *lexer) next() token {
	l.skipBlanks()
	if l.rest == "" {
		return token{kind: kindEOF, text: kindEOF}
	}
	switch c := l.rest[0]; {
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		return l.number()
	case isWord(c):
		word := l.take(l.span(0, isWord))
		if isKeyword(word) {
			return token{kind: word, text: word}
		}
		return token{kind: kindName, text: word}
	case c == '"' || c == '\'':
		return l.quotedString()
	case c == '[' && (l.peek(1) == '[' || l.peek(1) == '='):
		level, ok := l.longBracket('[')
		if !ok {
			l.fail("invalid long string delimiter", l.rest[:level+1])
		}
		value, equals := l.longString(level, "string"), strings.Repeat("=", level)
		return token{kindString, "[" + equals + "[" + value + "]" + equals + "]", value}
	case c < ' ' || c == 0x7f:
		return token{kind: l.take(1), text: fmt.Sprintf("char(%d)", c)}
	}
	size := 1
	for _, symbol := range [...]string{"...", "..", "==", "~=", "<=", ">="} {
		if strings.HasPrefix(l.rest, symbol) {
			size = len(symbol)
			break
		}
	}
	symbol := l.take(size)
	return token{kind: symbol, text: symbol}
}

// number takes all that looks like part of a number, and only then judges it.
func (l *lexer) number() token {
	end := l.span(0, func(c byte) bool { return isDigit(c) || c == '.' })
	if sign := l.peek(end + 1); l.peek(end)|0x20 == 'e' && (sign == '+' || sign == '-') {
		end += 2
	}
	text := l.take(l.span(end, isWord))
	if !l.isNumber(text) {
		l.fail("malformed number", text)
	}
	return token{kind: kindNumber, text: text}
}

func (l *lexer) quotedString() token {
	quote := l.take(1)[0]
	text := []byte{quote}
	for {
		switch c := l.peek(0); {
		case l.rest == "":
			l.fail("unfinished string", kindEOF)
		case isLineBreak(c):
			l.fail("unfinished string", string(text))
		case c == '\\':
			l.take(1)
			text = l.appendEscape(text)
		default:
			text = append(text, l.take(1)...)
			if c == quote {
				quoted := string(text)
				return token{kindString, quoted, quoted[1 : len(quoted)-1]}
			}
		}
	}
}

// appendEscape reads what follows a backslash. Lua 5.1 has no \x: an unknown escape is its letter.
func (l *lexer) appendEscape(text []byte) []byte {
	switch {
	case l.rest == "":
		return text
	case l.skipLineBreak():
		return append(text, '\n')
	case isDigit(l.peek(0)):
		code := 0
		for i := 0; i < 3 && isDigit(l.peek(0)); i++ {
			code = 10*code + int(l.take(1)[0]-'0')
		}
		if code > 255 {
			l.fail("escape sequence too large", string(text))
		}
		return append(text, byte(code))
	}
	c := l.take(1)[0]
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		c = "\a\b\f\n\r\t\v"[i]
	}
	return append(text, c)
}

// longBracket reports whether two of a bracket lie ahead, with only level equals signs between.
func (l *lexer) longBracket(bracket byte) (level int, ok bool) {
	if l.peek(0) != bracket {
		return 0, false
	}
	end := l.span(1, func(c byte) bool { return c == '=' })
	return end - 1, l.peek(end) == bracket
}

func (l *lexer) longString(level int, what string) string {
	l.take(level + 2)
	l.skipLineBreak()
	var value []byte
	for l.rest != "" {
		if found, ok := l.longBracket(']'); ok && found == level {
			l.take(level + 2)
			return string(value)
		}
		if l.skipLineBreak() {
			value = append(value, '\n')
		} else {
			value = append(value, l.take(1)...)
		}
	}
	l.fail("unfinished long "+what, kindEOF)
	return ""
}

func isKeyword(word string) bool {
	switch word {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
		"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		return true
	}
	return false
}

func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }
func isDigit(c byte) bool     { return c-'0' < 10 }
func isWord(c byte) bool      { return c|0x20-'a' < 26 || isDigit(c) || c == '_' }
