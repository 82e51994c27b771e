//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
)

var errMiss = errors.New("a reply was null or empty, and the row does not allow misses")

// A counter counts the RESP2 messages in a stream that may be split at any byte. It reads
// headers and steps over everything else. A request is an array like any other, so the null
// server counts requests with it, as the generator does replies.
type counter struct {
	allowMisses bool // accept nulls and empty arrays

	owed    int    // values that the open arrays still lack
	skip    int    // bytes still to come of a bulk string, with its CRLF
	partial []byte // a line whose end has yet to come
}

// count consumes the next piece of the stream, and returns how many messages end in it.
// An error reply is an error.
func (c *counter) count(data []byte) (int, error) {
	done := 0
	switch {
	case c.skip > len(data):
		c.skip -= len(data)
		return 0, nil
	case c.skip > 0:
		data, c.skip = data[c.skip:], 0
		if c.owed == 0 {
			done = 1
		}
	case len(c.partial) > 0:
		end := bytes.IndexByte(data, '\n') + 1
		if end == 0 {
			c.partial = append(c.partial, data...)
			return 0, nil
		}
		line := append(c.partial, data[:end]...) //nolint:gocritic // The next line keeps the buffer.
		c.partial = line[:0]
		first, err := c.scan(line)
		if err != nil {
			return 0, err
		}
		rest, err := c.count(data[end:])
		return first + rest, err
	}
	rest, err := c.scan(data)
	return done + rest, err
}

// scan is count for data that starts at the start of a value.
func (c *counter) scan(data []byte) (int, error) {
	done, owed, at := 0, c.owed, 0
	for at < len(data) {
		// Lines are a few bytes long, so a loop beats a call. The length is garbage, and unused,
		// unless the line is a header.
		kind, length, end := data[at], 0, at+1
		for ; end < len(data) && data[end] != '\r'; end++ {
			length = length*10 + int(data[end]-'0')
		}
		next := end + 2
		if next > len(data) {
			c.partial = append(c.partial, data[at:]...)
			break
		}
		if owed > 0 {
			owed--
		}
		switch {
		case kind == '$' && data[at+1] != '-':
			next += length + 2
		case kind == '*' && data[at+1] != '-' && length > 0:
			owed += length
		case kind == '+' || kind == ':':
		case kind == '$' || kind == '*':
			if !c.allowMisses {
				return done, errMiss
			}
		default:
			return done, fmt.Errorf("received %q", data[at:end])
		}
		if next > len(data) {
			c.skip = next - len(data)
			break
		}
		if owed == 0 {
			done++
		}
		at = next
	}
	c.owed = owed
	return done, nil
}
