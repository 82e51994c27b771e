package intset

import "encoding/binary"

// Fill replaces the set with some integers, of which there is at least one. They must ascend.
func (s Set) Fill(integers []int64) {
	s.resize(max(widthOf(integers[0]), widthOf(integers[len(integers)-1])), len(integers), s.At)
	v := s.Open()
	for i, n := range integers {
		if b := v.body[i*v.width:]; len(b) >= 8 {
			binary.LittleEndian.PutUint64(b, uint64(n)) // The next overwrites the excess.
		} else {
			v.put(i, n)
		}
	}
}
