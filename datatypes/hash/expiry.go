package hash

func orKept(deadline, old int64) int64 {
	if deadline == Keep {
		return old
	}
	return deadline
}

// AllowDeadlines turns a listpack into a listpackex. Giving a field a deadline does that too.
func (h Hash) AllowDeadlines() {
	if h.layout() == layoutPairs {
		h.convert(layoutTriples)
	}
}

// SetDeadline changes the deadline of a field, if it is there, to a positive time or to Never.
func (h Hash) SetDeadline(field []byte, deadline int64) {
	if h.isTable() {
		t := h.table()
		if hash, ref := t.locate(field); ref != 0 {
			_, value, _ := t.entry(ref).read()
			t.rewrite(hash, ref, field, value, deadline)
		}
		return
	}
	if deadline != Never {
		h.AllowDeadlines()
	}
	p := h.pack()
	if _, at := p.locate(field); at >= 0 {
		p.setDeadlineAt(at, deadline)
	}
}

// Earliest returns, in constant time, a time that no field's deadline is before. It is Never
// exactly when no field has one.
func (h Hash) Earliest() int64 { return EarliestIn(h.v.Bytes()) }

// EarliestIn is Earliest for the hash in a tail.
func EarliestIn(tail []byte) int64 {
	switch layoutOf(tail) {
	case layoutTriples:
		return earliestTriple(tail)
	case layoutTable:
		return headerIn(tail).earliest
	default:
		return Never
	}
}

// AllDue reports whether it is plain, without looking at the fields, that every one is due.
func (h Hash) AllDue(now int64) bool {
	if !h.isTable() {
		return false
	}
	head := h.header()
	return head.volatile == head.Len() && head.latest < now
}

// ExpireSome removes a bounded number of the fields that are due. Enough calls remove them all,
// and then Earliest is at least now. It tells going the name of each.
func (h Hash) ExpireSome(now int64, going func(field []byte)) (removed int) {
	if h.isTable() {
		t := h.table()
		return t.expireSome(now, going)
	}
	return h.expirePacked(now, going)
}
