package server

import (
	"bufio"
	"errors"
	"io"
	"strconv"
	"strings"
)

// ErrProtocol is the error for what is not RESP2.
var ErrProtocol = errors.New("invalid request")

// A Simple is a status reply, such as OK.
type Simple string

// ParseReply reads one reply in RESP2. It gives a Simple, a string, an int, nil, or a []any of
// those. An error reply is returned as an error.
func ParseReply(rd *bufio.Reader) (any, error) {
	line, err := rd.ReadString('\n')
	if err != nil {
		return nil, err
	}
	kind, text := line[0], strings.TrimSuffix(line[1:], "\r\n")
	n, notNumber := strconv.Atoi(text)
	switch {
	case kind == '+':
		return Simple(text), nil
	case kind == '-':
		return nil, errors.New(text)
	case notNumber != nil || !strings.ContainsRune(":$*", rune(kind)):
		return nil, ErrProtocol
	case kind == ':':
		return n, nil
	case n < 0:
		return nil, nil
	case kind == '$':
		var bulk strings.Builder
		if _, err = io.CopyN(&bulk, rd, int64(n)); err == nil {
			_, err = rd.Discard(len("\r\n"))
		}
		return bulk.String(), err
	}
	var elements []any
	for range n {
		element, err := ParseReply(rd)
		if err != nil {
			return nil, err
		}
		elements = append(elements, element)
	}
	return elements, nil
}
