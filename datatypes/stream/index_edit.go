package stream

import "miniredisd/internal/arena"

// insert adds an item whose key is not in the index yet.
func (t tree) insert(k key, it ...uint64) {
	t.len++
	if t.root == 0 {
		t.root = t.newPage(0, len(it), it)
		return
	}
	left, right := t.insertIn(t.root, k, it, true)
	t.root = left
	if right != 0 {
		var links [2 * linkWords]uint64
		t.link(links[:], left)
		t.link(links[linkWords:], right)
		t.root = t.newPage(t.page(left).height+1, linkWords, links[:])
	}
}

// insertIn adds an item below a page. It returns where the page now is and, if it has split, its
// new neighbour.
func (t tree) insertIn(ref arena.Ref, k key, it item, isLast bool) (left, right arena.Ref) {
	p := t.page(ref)
	at := t.rank(p, k)
	if p.height == 0 {
		return t.place(ref, at, it, isLast)
	}
	at = max(at-1, 0)
	left, right = t.insertIn(p.item(at).ref(), k, it, isLast && at == p.len()-1)
	t.link(p.item(at), left)
	if right == 0 {
		return ref, 0
	}
	var link [linkWords]uint64
	t.link(link[:], right)
	return t.place(ref, at+1, link[:], isLast)
}

// place puts an item at a position in a page, which it first splits if it is full.
func (t tree) place(ref arena.Ref, at int, it item, isLast bool) (left, right arena.Ref) {
	const half = fanout / 2
	p := t.page(ref)
	switch {
	case p.count < fanout:
		return t.wedge(ref, at, it), 0
	case isLast && at == fanout:
		return ref, t.newPage(p.height, len(it), it)
	}
	right = t.newPage(p.height, len(it), p.items(half, fanout))
	p.count = half
	if at <= half {
		return t.wedge(ref, at, it), right
	}
	return ref, t.wedge(right, at-half, it)
}

// wedge puts an item at a position in a page that is not full, and returns where the page now is.
func (t tree) wedge(ref arena.Ref, at int, it item) arena.Ref {
	p := t.page(ref)
	n := p.len()
	if len(p.words) < (n+1)*len(it) {
		ref = t.resize(ref, p.sizeFor(min(2*n, fanout)), p.sizeFor(n))
		p = t.page(ref)
	}
	copy(p.items(at+1, n+1), p.items(at, n))
	copy(p.item(at), it)
	p.count++
	return ref
}

func (t tree) newPage(height uint32, width int, items []uint64) arena.Ref {
	ref, _ := t.alloc(wordSize * (1 + len(items)))
	p := t.page(ref)
	*p.pageHeader = pageHeader{count: uint16(len(items) / width), width: uint16(width), height: height}
	copy(p.words, items)
	return ref
}

// link makes an inner item lead to a page.
func (t tree) link(it item, child arena.Ref) {
	least := t.page(child).words
	it[0], it[1], it[2] = least[0], least[1], uint64(child)
}

// remove takes out an item that is in the index.
func (t tree) remove(k key) { t.removeRun(k, 1) }

// shed frees the last leaf of an index by ID that is not empty.
func (t tree) shed() { t.removeRun(key{id: MaxID()}, fanout) }

// removeRun takes out up to n items of one leaf, ending with the last at or before a key.
func (t tree) removeRun(k key, n int) {
	t.root = t.removeIn(t.root, k, n)
	for t.root != 0 {
		p := t.page(t.root)
		if p.height == 0 || p.count > 1 {
			break
		}
		only := p.item(0).ref()
		t.free(t.root)
		t.root = only
	}
}

// removeIn is removeRun below a page. It returns where the page now is, or zero if it is gone.
func (t tree) removeIn(ref arena.Ref, k key, n int) arena.Ref {
	p := t.page(ref)
	end := t.rank(p, k)
	if p.height == 0 {
		n = min(n, end)
		t.len -= n
		return t.cut(ref, end-n, end)
	}
	link := p.item(end - 1)
	if child := t.removeIn(link.ref(), k, n); child != 0 {
		t.link(link, child)
		return ref
	}
	return t.cut(ref, end-1, end)
}

func (t tree) cut(ref arena.Ref, from, to int) arena.Ref {
	p := t.page(ref)
	copy(p.items(from, p.len()), p.items(to, p.len()))
	p.count -= uint16(to - from)
	used := p.sizeFor(p.len())
	switch {
	case p.count == 0:
		t.free(ref)
		return 0
	case wasteful(used, len(t.Bytes(ref))):
		return t.resize(ref, used, used)
	}
	return ref
}

// unshare replaces the pages with copies, and lets adopt change each item of the new leaves.
func (t tree) unshare(adopt func(item)) {
	if t.root != 0 {
		t.root = t.copyPages(t.root, adopt)
	}
}

func (t tree) copyPages(original arena.Ref, adopt func(item)) arena.Ref {
	ref := t.duplicate(original)
	p := t.page(ref)
	for i := range p.len() {
		if it := p.item(i); p.height > 0 {
			t.link(it, t.copyPages(it.ref(), adopt))
		} else {
			adopt(it)
		}
	}
	return ref
}
