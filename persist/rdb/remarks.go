package rdb

import (
	"bufio"
	"io"
)

// Remark returns the value of an [Aux] at the head of a file, or "" if it is not there or cannot
// be read. It checks nothing: that is left to [Load].
func Remark(r io.Reader, name string) (value string) {
	const longest = 1 << 10
	s := source{r: bufio.NewReader(r), maxString: longest}
	_ = try(func() {
		for s.bytes(magicSize); value == "" && s.byte() == opAux; {
			wanted := string(s.string()) == name
			if text := s.string(); wanted {
				value = string(text)
			}
		}
	})
	return value
}
