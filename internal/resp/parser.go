// Package resp reads requests and writes replies in Redis's protocol.
//
// A request is an array of bulk strings, or an inline command as typed into telnet:
//
//	*2\r\n $3\r\nGET\r\n $5\r\nhello\r\n
//	GET hello\r\n
//
// The parser copies nothing: the arguments of an array are slices of the input.
package resp

import (
	"bytes"
	"math"
	"slices"

	"miniredisd/internal/number"
)

// MaxLine is the longest inline command or length line.
const MaxLine = 64 << 10

// A ProtocolError is input after which the start of the next request cannot be trusted.
type ProtocolError string

// Error returns the reply for the client.
func (e ProtocolError) Error() string { return "ERR Protocol error: " + string(e) }

const (
	errArrayLength = ProtocolError("invalid multibulk length")
	errBulkLength  = ProtocolError("invalid bulk length")
	errLongArray   = ProtocolError("too big mbulk count string")
	errLongBulk    = ProtocolError("too big bulk count string")
	errLongInline  = ProtocolError("too big inline request")
	errQuotes      = ProtocolError("unbalanced quotes in request")
	errLineEnd     = ProtocolError("invalid CRLF in request")
	errHTTP        = ProtocolError("this port speaks RESP, not HTTP")
)

// A Parser reads the requests of one connection. The zero Parser is ready to use.
type Parser struct {
	// How far an incomplete array has been checked, and how many elements it still lacks.
	// Without this, a million arguments arriving a few at a time would take quadratic time.
	checked, missing int
	announced        int64
}

// Announced returns the least size that the incomplete request can have, going by the lengths in
// it so far. It is the client's claim, and no reason to allocate that much.
func (p *Parser) Announced() int64 { return p.announced }

// Next reads the request at the start of input, appends its arguments to args, and returns its
// size in bytes. A blank line or an empty array is a request without arguments.
//
// A size of zero means that the request is incomplete. The next call must then be given the
// same bytes and more.
func (p *Parser) Next(args [][]byte, input []byte, maxBulk int64) (_ [][]byte, size int, err error) {
	if len(input) == 0 {
		return args, 0, nil
	}
	if input[0] != '*' {
		return inline(args, input)
	}
	resumed := false
	if p.missing > 0 {
		if _, size, err = p.bulks(args, input, p.checked, p.missing, maxBulk); size == 0 {
			return args, 0, err
		}
		*p = Parser{}
		resumed = true
	}

	count, size := shortLength(input)
	if size == 0 {
		if count, size, err = anyLength(input, errArrayLength, errLongArray); size == 0 {
			return args, 0, err
		}
		if count > math.MaxInt32 {
			return args, 0, errArrayLength
		}
	}
	if resumed {
		args = slices.Grow(args, int(count)) // They have all arrived, so the count is true.
	}
	return p.bulks(args, input, size, int(max(count, 0)), maxBulk)
}

// bulks reads count bulk strings from input[at:], and returns where they end.
func (p *Parser) bulks(args [][]byte, input []byte, at, count int, maxBulk int64) (_ [][]byte, end int, err error) {
	all := args
	for ; count > 0; count-- {
		rest := input[at:]
		length, start := shortLength(rest)
		if start == 0 || rest[0] != '$' {
			if length, start, err = bulkLength(rest, maxBulk); start == 0 {
				break
			}
		}
		if int64(len(rest)-start-2) < length {
			p.announced = int64(at+start+2) + min(length, math.MaxInt64/2)
			break
		}
		stop := start + int(length)
		if string(rest[stop:stop+2]) != "\r\n" {
			return args, 0, errLineEnd
		}
		all = append(all, rest[start:stop:stop])
		at += stop + 2
	}
	if count > 0 {
		p.checked, p.missing = at, count
		return all[:len(args)], 0, err
	}
	return all, at, nil
}

// shortLength reads a line such as "$16\r\n" if its number has one or two digits, as most do.
// Otherwise its size is zero.
func shortLength(b []byte) (length int64, size int) {
	if len(b) < 5 {
		return 0, 0
	}
	first, second := b[1]-'0', b[2]-'0'
	if first <= 9 && string(b[2:4]) == "\r\n" {
		return int64(first), 4
	}
	if first-1 < 9 && second <= 9 && string(b[3:5]) == "\r\n" {
		return int64(first*10 + second), 5
	}
	return 0, 0
}

func bulkLength(b []byte, maxBulk int64) (length int64, size int, err error) {
	if len(b) > 0 && b[0] != '$' {
		return 0, 0, ProtocolError("expected '$', got '" + string(b[:1]) + "'")
	}
	length, size, err = anyLength(b, errBulkLength, errLongBulk)
	if length < 0 || length > maxBulk {
		return 0, 0, errBulkLength
	}
	return length, size, err
}

// anyLength reads a type byte, a number and a line end. Its size is zero until all have arrived.
func anyLength(b []byte, invalid, tooLong error) (length int64, size int, err error) {
	end := bytes.IndexByte(b[:min(len(b), MaxLine+1)], '\r')
	if end < 0 && len(b) > MaxLine {
		return 0, 0, tooLong
	}
	if end < 0 || end+1 == len(b) {
		return 0, 0, nil
	}
	length, ok := number.ParseInt(b[1:end])
	if !ok {
		return 0, 0, invalid
	}
	if b[end+1] != '\n' {
		return 0, 0, errLineEnd
	}
	return length, end + 2, nil
}

func inline(args [][]byte, input []byte) (_ [][]byte, size int, err error) {
	end := bytes.IndexByte(input[:min(len(input), MaxLine+1)], '\n')
	if end < 0 {
		if len(input) > MaxLine {
			return args, 0, errLongInline
		}
		return args, 0, nil
	}
	words, ok := SplitLine(bytes.TrimSuffix(input[:end], []byte("\r")))
	if !ok {
		return args, 0, errQuotes
	}
	if isHTTP(words) {
		return args, 0, errHTTP
	}
	return append(args, words...), end + 1, nil
}

// isHTTP recognises the start of an HTTP request. Any web page can make a browser send one to a
// port on this machine, and the lines of its body would otherwise run as inline commands.
func isHTTP(words [][]byte) bool {
	if len(words) == 0 {
		return false
	}
	if bytes.EqualFold(words[0], []byte("POST")) || bytes.EqualFold(words[0], []byte("Host:")) {
		return true
	}
	methods := []string{"GET", "HEAD", "PUT", "DELETE", "CONNECT", "OPTIONS", "PATCH", "PRI"}
	return len(words) == 3 && bytes.HasPrefix(words[2], []byte("HTTP/")) && slices.Contains(methods, string(words[0]))
}
