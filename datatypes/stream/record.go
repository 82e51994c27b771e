package stream

import "miniredisd/internal/arena"

// A record is the block of a group or a consumer: a struct that starts with a label, then a name.
// Only Relocate moves it, so a handle on it lasts through any other change.
type label struct{ start, size uint32 }

func nameOf(record []byte) []byte {
	l := arena.View[label](record)
	return record[l.start:][:l.size]
}

// addRecord puts a record with a zero struct of some size in an index by name, and returns it.
func (t tree) addRecord(size int, name []byte) arena.Ref {
	ref, block := t.alloc(size + len(name))
	clear(block[:size])
	*arena.View[label](block) = label{uint32(size), uint32(copy(block[size:], name))}
	t.insert(key{name: name}, uint64(ref), 0)
	return ref
}

// removeRecord takes a record out of an index by name, and frees it.
func (t tree) removeRecord(ref arena.Ref) {
	t.remove(key{name: nameOf(t.Bytes(ref))})
	t.free(ref)
}
