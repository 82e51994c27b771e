package list

import (
	"iter"

	"miniredisd/datatypes/listpack"
)

// Get returns the string at an index.
func (l List) Get(index int) []byte {
	i, within := l.locate(index)
	var r run
	l.read(&r, i)
	e, _ := r.seek(within).Next(r.block)
	return e.Text(&l.v.Scratch[0])
}

// Walk yields n strings, going inwards from an end after skipping some. There must be that many.
func (l List) Walk(from End, skip, n int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		l.walk(from, skip, n, func(e listpack.Element) bool { return yield(e.Text(&l.v.Scratch[0])) })
	}
}

// Elements yields every element from the left, without spelling out those that are numbers.
func (l List) Elements(yield func(listpack.Element) bool) { l.walk(Left, 0, l.Len(), yield) }

// Find yields the indexes of the copies of a string among the n elements nearest to an end.
func (l List) Find(text []byte, from End, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		wanted, passed := listpack.Of(text), 0
		l.walk(from, 0, n, func(e listpack.Element) bool {
			passed++
			return !e.Equal(wanted) || yield(fromEnd(from, passed-1, l.Len()))
		})
	}
}

func (l List) walk(from End, skip, n int, yield func(listpack.Element) bool) {
	if n == 0 {
		return
	}
	var r run
	i, within := l.locate(fromEnd(from, skip, l.Len()))
	l.read(&r, i)
	direction, left := 1, r.count-within
	if from == Right {
		within++
		direction, left = -1, within
	}

	for c := r.seek(within); ; c, left = r.edge(from), r.count {
		for range min(left, n) {
			var e listpack.Element
			if from == Left {
				e, c = c.Next(r.block) // What step does, without a second call on the path of LRANGE.
			} else {
				e, c = r.step(c, from)
			}
			if !yield(e) {
				return
			}
		}
		if n -= left; n <= 0 {
			return
		}
		i += direction
		l.read(&r, i)
	}
}
