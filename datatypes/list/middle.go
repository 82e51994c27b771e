package list

import "miniredisd/datatypes/listpack"

// Insert adds a string so that it has an index, from 0 to Len.
func (l List) Insert(index int, text []byte, lim Limits) {
	l.expect(lim, text)
	l.insert(index, text, lim)
}

func (l List) insert(index int, text []byte, lim Limits) {
	if index == l.Len() {
		l.Push(Right, lim, text)
		return
	}
	i, within := l.locate(index)
	var r run
	l.edit(&r, i)
	if e := listpack.Of(text); r.takes(text, e.TwoWaySize(), lim) {
		r.insert(r.seek(within), 0, e, lim)
		r.save()
		l.tidy(i, i, lim)
		return
	}
	if within > 0 {
		l.split(i, within)
		i++
	}
	l.addNode(i, text, lim)
	l.tidy(i-1, i+1, lim)
}

// Set replaces the string at an index.
func (l List) Set(index int, text []byte, lim Limits) {
	l.expect(lim, text)
	i, within := l.locate(index)
	var r run
	l.edit(&r, i)
	c, e := r.seek(within), listpack.Of(text)
	gone := r.unlink(c, 1)
	fits := r.takes(text, e.TwoWaySize()-gone, lim)
	if fits {
		r.insert(c, gone, e, lim)
	} else {
		r.resizeGap(c.At, gone, 0, lim)
	}
	r.tighten(lim)
	r.save()
	l.tidy(i, i, lim)
	if !fits {
		l.insert(index, text, lim)
	}
	l.shrink(lim)
}

// Remove deletes up to most copies of a string, starting from an end, and returns how many.
func (l List) Remove(text []byte, from End, most int, lim Limits) (removed int) {
	wanted, runs := listpack.Of(text), l.runs()
	first, last := runs, 0 // the runs that changed
	for visited := 0; visited < runs && removed < most; visited++ {
		i := fromEnd(from, visited, runs)
		if n := l.removeInRun(i, wanted, from, most-removed, lim); n > 0 {
			removed += n
			first, last = min(first, i), max(last, i)
		}
	}
	if removed > 0 {
		l.tidy(first, last, lim)
		l.shrink(lim)
	}
	return removed
}

func (l List) removeInRun(i int, wanted listpack.Element, from End, most int, lim Limits) (removed int) {
	var r run
	l.read(&r, i)
	c := r.edge(from)
	for left := r.count; left > 0 && removed < most; left-- {
		e, next := r.step(c, from)
		if !e.Equal(wanted) {
			c = next
			continue
		}
		if removed++; removed == 1 {
			l.edit(&r, i) // Offsets are the same in a node and in its expanded copy.
		}
		if from == Right {
			c = next
		}
		c = r.remove(c, 1)
	}
	if removed > 0 {
		r.tighten(lim)
		r.save()
	}
	return removed
}
