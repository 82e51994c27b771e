package hash

import "miniredisd/datatypes"

// Spent implements datatypes.Collection.
func (h Hash) Spent() bool { return h.Len() == 0 }

// Encoding implements datatypes.Collection.
func (h Hash) Encoding() string {
	return [...]string{layoutPairs: "listpack", layoutTriples: "listpackex", layoutTable: "hashtable"}[h.layout()]
}

// Size implements datatypes.Collection.
func (h Hash) Size() int {
	if h.isTable() {
		return tableSize()
	}
	return h.pack().End()
}

// Owned implements datatypes.Collection.
func (h Hash) Owned() int {
	if !h.isTable() {
		return 0
	}
	t := h.table()
	return t.Owned()
}

// Unshare implements datatypes.Collection.
func (h Hash) Unshare() {
	if h.isTable() {
		t := h.table()
		t.Unshare()
	}
}

// FreeSome implements datatypes.Collection.
func (h Hash) FreeSome() (more bool) {
	if !h.isTable() {
		return false
	}
	t := h.table()
	return t.FreeSome()
}

// Prefetch implements datatypes.Collection.
func (h Hash) Prefetch(hint *datatypes.Hint) (more bool) {
	if !h.isTable() {
		return false
	}
	t := h.table()
	return hint.InTable(&t.Table.Table)
}

// Check implements datatypes.Collection.
func (h Hash) Check() error {
	if h.isTable() {
		t := h.table()
		return t.check()
	}
	return h.pack().check()
}
