package list

import "miniredisd/datatypes/listpack"

// Push adds strings at an end, one after another.
func (l List) Push(end End, lim Limits, texts ...[]byte) {
	l.expect(lim, texts...)
	for _, text := range texts {
		runs := l.runs()
		if runs > 0 && l.pushInPlace(fromEnd(end, 0, runs), end, text, lim) {
			continue
		}
		nodes := runs + 1
		l.addNode(fromEnd(end, 0, nodes), text, lim)
		l.settle(fromEnd(end, 1, nodes), lim)
		if lim.Depth > 1 {
			l.settle(fromEnd(end, lim.Depth, nodes), lim)
		}
	}
}

// pushInPlace adds a string at an end of the ith run, if that will take it.
func (l List) pushInPlace(i int, end End, text []byte, lim Limits) bool {
	var r run
	l.edit(&r, i)
	e := listpack.Of(text)
	growth := e.TwoWaySize()
	if growth > r.room(end) {
		growth += r.size() / spareShare // Moving a node that is nearly full would gain too little.
	}
	if !r.takes(text, growth, lim) {
		return false
	}
	r.insert(r.edge(end), 0, e, lim)
	r.save()
	return true
}

// Peek returns the string at an end of a list that is not empty.
func (l List) Peek(end End) []byte {
	var r run
	l.read(&r, fromEnd(end, 0, l.runs()))
	e, _ := r.step(r.edge(end), end)
	return e.Text(&l.v.Scratch[0])
}

// Drop removes n elements from an end. There must be that many.
func (l List) Drop(end End, n int, lim Limits) {
	for !l.isSmall() && n > 0 {
		i := fromEnd(end, 0, l.large().nodes)
		outer := l.node(i)
		if int(outer.count) > n {
			break
		}
		n -= int(outer.count)
		l.discard(outer)
		l.removeNodes(i, i+1)
	}
	if l.runs() > 0 {
		var r run
		l.edit(&r, fromEnd(end, 0, l.runs())) // Even to remove nothing: an end is best not compressed.
		c := r.edge(end)
		if end == Right {
			c = c.Back(r.block, n)
		}
		r.remove(c, n)
		r.tighten(lim)
		r.save()
	}
	l.shrink(lim)
}
