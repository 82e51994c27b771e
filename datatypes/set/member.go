package set

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/number"
	"miniredisd/sds"
)

// Contains reports whether a string is a member.
func (s Set) Contains(member []byte) bool {
	switch s.encoding() {
	case asIntset:
		return s.findInInts(member) >= 0
	case asListpack:
		return s.findInPack(member) >= 0
	default:
		t := s.table()
		return t.Find(t.Hasher.Sum(member), member) != 0
	}
}

// Add adds a member, which must not be a slice of the set, and reports whether it is new.
func (s Set) Add(member []byte, limits Limits) bool {
	s.expect(member, 1, limits)
	return s.add(member, limits)
}

// AddAll adds one or more members, and returns how many were new.
func (s Set) AddAll(members [][]byte, limits Limits) (added int) {
	s.expect(members[0], len(members), limits)
	for _, member := range members {
		if s.add(member, limits) {
			added++
		}
	}
	return added
}

func (s Set) add(member []byte, limits Limits) bool {
	if s.encoding() == asIntset {
		if n, ok := number.ParseInt(member); ok {
			return s.addToInts(n, limits)
		}
		s.leaveInts(limits.Pack)
	}
	if s.encoding() == asListpack {
		count, body := s.pack().Open()
		element := listpack.Of(member)
		if listpack.Find(body, element, 1) >= 0 {
			return false
		}
		if count < limits.Pack.Entries && int64(len(member)) <= limits.Pack.Value {
			s.pack().Splice(len(body), 0, element)
			return true
		}
		s.toTable()
	}
	t := s.table()
	return addToTable(&t, member)
}

// Remove removes a member, and reports whether it was one.
func (s Set) Remove(member []byte) bool {
	switch s.encoding() {
	case asIntset:
		index := s.findInInts(member)
		if index >= 0 {
			s.ints().RemoveAt(index)
		}
		return index >= 0
	case asListpack:
		at := s.findInPack(member)
		if at >= 0 {
			s.pack().Splice(at, 1)
		}
		return at >= 0
	default:
		t := s.table()
		hash := t.Hasher.Sum(member)
		ref := t.Find(hash, member)
		if ref != 0 {
			t.Delete(hash, ref)
		}
		return ref != 0
	}
}

// findInInts returns a member's index, or -1.
func (s Set) findInInts(member []byte) int {
	if n, ok := number.ParseInt(member); ok {
		if index, found := s.ints().Open().Find(n); found {
			return index
		}
	}
	return -1
}

// findInPack returns a member's offset, or -1.
func (s Set) findInPack(member []byte) int {
	_, body := s.pack().Open()
	return listpack.Find(body, listpack.Of(member), 1)
}

func (s Set) addToInts(n int64, limits Limits) bool {
	added := s.ints().Add(n)
	if added && s.Len() > limits.integers() {
		s.toTable()
	}
	return added
}

func addToTable(t *datatypes.Table, member []byte) bool {
	hash := t.Hasher.Sum(member)
	if t.Find(hash, member) != 0 {
		return false
	}
	ref, entry := t.Alloc(sds.Size(len(member)))
	sds.Put(entry, member)
	t.Insert(hash, ref)
	return true
}
