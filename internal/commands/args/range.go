package args

// A Range is two inclusive positions. A negative one counts from the end: -1 is the last.
type Range struct{ Start, End int64 }

// ParseRange parses the two positions of a range.
func ParseRange(start, end []byte) (r Range, err error) {
	if r.Start, err = Int(start); err == nil {
		r.End, err = Int(end)
	}
	return r, err
}

// InString returns the range as the bounds of a slice of a string of n bytes. As in Redis, an
// end that falls before the string is taken as its first byte.
func (r Range) InString(n int) (from, to int) {
	if r.Start < 0 && r.End < 0 && r.Start > r.End {
		return 0, 0
	}
	start, end := max(position(r.Start, n), 0), min(max(position(r.End, n), 0), int64(n)-1)
	if start > end {
		return 0, 0
	}
	return int(start), int(end) + 1
}

func position(i int64, n int) int64 {
	if i < 0 {
		return i + int64(n)
	}
	return i
}

// InSequence returns the range as the bounds of a slice of a list or sorted set of n elements.
func (r Range) InSequence(n int) (from, to int) {
	start, end := max(position(r.Start, n), 0), min(position(r.End, n), int64(n)-1)
	if start > end {
		return 0, 0
	}
	return int(start), int(end) + 1
}
