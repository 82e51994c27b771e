package intset

// Fill replaces the set with count integers, of which there is at least one. They must ascend.
func (s Set) Fill(count int, get func(index int) int64) {
	s.resize(max(widthOf(get(0)), widthOf(get(count-1))), count, s.At)
	v := s.Open()
	for i := range count {
		v.put(i, get(i))
	}
}
