// Package set stores distinct strings, its members, in no particular order.
//
// The first byte of the tail says which of three layouts follows:
//
//	| 0 | intset |           all members are integers, and they are few
//	| 1 | listpack |         members are few and short, in the order in which they came
//	| 2 | table header |     anything else
//	          |
//	          +--> buckets --> | member as an SDS |      one block a member
//
// The first two lie wholly in the key's own block, so a small set is searched without a further
// cache miss. A set moves down this list when it outgrows its Limits, at the same moments as in
// Redis, and never back up, so that one hovering at a limit is not converted over and over.
//
// In a table, a member costs its text, a byte of length, and 9 to 16 bytes of bucket. Integers
// stay text there: the smallest block holds seven digits anyway, and no lookup has to parse one.
package set

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/intset"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

type encoding byte

const (
	asIntset encoding = iota
	asListpack
	asTable
)

// bodyAt is the offset of what follows the encoding.
const bodyAt = 1

// Limits say how large a set may be in each compact layout.
type Limits struct {
	Integers int // members of an intset
	Pack     datatypes.PackLimits
}

// A Set is a handle on a set. A member that it gives out is valid until the next one, or until
// the set changes.
type Set struct{ v *datatypes.Value }

// Create makes v an empty set. Its first member decides whether it starts as an intset.
func Create(v *datatypes.Value) Set {
	s := Of(v)
	v.Resize(bodyAt+2, 0) // the size of an empty listpack, so that the block moves only once
	s.setEncoding(asListpack)
	s.pack().Create()
	return s
}

// Of returns the set in v.
func Of(v *datatypes.Value) Set { return Set{v} }

func (s Set) encoding() encoding     { return encoding(s.v.Bytes()[0]) }
func (s Set) setEncoding(e encoding) { s.v.Bytes()[0] = byte(e) }

func (s Set) ints() intset.Set    { return intset.Set{Tail: &s.v.Tail, At: bodyAt} }
func (s Set) pack() listpack.Pack { return listpack.Pack{Tail: &s.v.Tail, At: bodyAt} }

func (s Set) header() *datatypes.TableHeader {
	return arena.View[datatypes.TableHeader](s.v.Bytes()[bodyAt:])
}

func (s Set) table() datatypes.Table { return s.header().Open(s.v.Heap, 0) }

// Len returns the number of members.
func (s Set) Len() int {
	switch s.encoding() {
	case asIntset:
		return s.ints().Open().Len()
	case asListpack:
		return s.pack().Len()
	default:
		return s.header().Len()
	}
}

// Spent reports whether the set is empty.
func (s Set) Spent() bool { return s.Len() == 0 }

// Encoding returns the name of the layout.
func (s Set) Encoding() string {
	return [...]string{asIntset: "intset", asListpack: "listpack", asTable: "hashtable"}[s.encoding()]
}

// Size returns how many bytes of the tail are in use.
func (s Set) Size() int {
	switch s.encoding() {
	case asIntset:
		return s.ints().End()
	case asListpack:
		return s.pack().End()
	default:
		return bodyAt + arena.SizeOf[datatypes.TableHeader]()
	}
}

// Owned returns the total size of the set's other blocks.
func (s Set) Owned() int {
	if s.encoding() != asTable {
		return 0
	}
	t := s.table()
	return t.Owned()
}

// Unshare replaces the set's other blocks with copies.
func (s Set) Unshare() {
	if s.encoding() == asTable {
		t := s.table()
		t.Unshare()
	}
}

// FreeSome frees some of the set's other blocks, and reports whether any is left.
func (s Set) FreeSome() (more bool) {
	if s.encoding() != asTable {
		return false
	}
	t := s.table()
	return t.FreeSome()
}

// Prefetch starts loading a member of a large set.
func (s Set) Prefetch(hint *datatypes.Hint) (more bool) {
	if s.encoding() != asTable {
		return false
	}
	t := s.table()
	return hint.InTable(&t.Table)
}

// Check verifies the layout.
func (s Set) Check() error {
	switch s.encoding() {
	case asIntset:
		return s.ints().Check()
	case asListpack:
		return s.pack().Check()
	default:
		t := s.table()
		return t.Check()
	}
}
