package hash

import (
	"encoding/binary"

	"miniredisd/datatypes/listpack"
	"miniredisd/sds"
)

// An entry is the block that a table has for one field: the field as an SDS, then its deadline
// if it has one, then its value as a listpack element. The deadline is seven bytes behind a tag
// that starts no element, so a field without one does not spend even a bit on saying so.
type entry []byte

const (
	deadlineTag  = 0xfe
	deadlineSize = 8
)

func entrySize(field []byte, value listpack.Element, deadline int64) int {
	size := sds.Size(len(field)) + value.Size()
	if deadline != Never {
		size += deadlineSize
	}
	return size
}

func (e entry) write(field []byte, value listpack.Element, deadline int64) {
	at := sds.Put(e, field)
	if deadline != Never {
		binary.LittleEndian.PutUint64(e[at:], uint64(deadline)<<8|deadlineTag)
		at += deadlineSize
	}
	value.Put(e[at:])
}

// split returns the field, its deadline, and the bytes that start with its value.
func (e entry) split() (field []byte, deadline int64, rest []byte) {
	start, end := sds.Bounds(e)
	if e[end] != deadlineTag {
		return e[start:end], Never, e[end:]
	}
	return e[start:end], int64(binary.LittleEndian.Uint64(e[end:]) >> 8), e[end+deadlineSize:]
}

func (e entry) read() (field []byte, value listpack.Element, deadline int64) {
	field, deadline, rest := e.split()
	value, _ = listpack.Read(rest)
	return field, value, deadline
}

func deadlineOf(block []byte) int64 {
	_, deadline, _ := entry(block).split()
	return deadline
}
