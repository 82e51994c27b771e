package rdb

import (
	"encoding/binary"

	"miniredisd/datatypes/set"
)

// suitsIntset reports whether a set is written as Redis's intset, which every server reads several
// times faster than a string for each member. It is written in one step, so it must be short.
func suitsIntset(s set.Set) bool {
	const most = 8 << 10
	_, ok := s.Integers()
	return ok && 0 < s.Len() && s.Len() <= most
}

// intset writes the layout that decoder.intset reads.
func (e *Encoder) intset(s set.Set) {
	integers, _ := s.Integers()
	count, width := integers.Len(), 8
	switch low, high := integers.Get(0), integers.Get(count-1); {
	case low == int64(int16(low)) && high == int64(int16(high)):
		width = 2
	case low == int64(int32(low)) && high == int64(int32(high)):
		width = 4
	}
	e.count(8 + width*count)
	b := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(e.Buffer, uint32(width)), uint32(count))
	for i := range count {
		b = binary.LittleEndian.AppendUint64(b, uint64(integers.Get(i)))[:len(b)+width]
	}
	e.Buffer = b
}
