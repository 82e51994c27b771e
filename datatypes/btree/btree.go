// Package btree keeps the members of a large sorted set in order, and knows the rank of each.
//
// # Glossary
//
//   - An entry is an arena block with a score and a member. The tree refers to entries but does
//     not own them. They are ordered by score, and then by member.
//   - A key is a score as an unsigned integer that sorts the same way.
//   - A leaf is a run of up to 62 slots. A slot is a reference to an entry, and a hint.
//   - A hint is 24 bits of a key: where it lies in the leaf's window, a range around its keys.
//   - An inner node is a run of up to 31 branches. A branch leads to a node on the level below,
//     and says how many entries are under it and which is the first.
//
// # Layout
//
//	inner node   | key, first, count, child | key, first, count, child | … |
//	                                    |
//	                                    v
//	leaf         | window | hint, reference | hint, reference | … |         512 bytes
//	                                  |
//	                                  v
//	entry        | score | member as an SDS |
//
// An entry's rank is the sum of the counts to the left of the path that leads to it.
//
// # Design
//
// Redis uses a skip list, which takes two pointers and more for each member, and follows about
// twenty of them to find one: each a likely cache miss. Here the inner nodes are a thirtieth of
// the tree and stay in the cache, so a search misses once, for the leaf. Hints order the slots
// without a look at their entries, and only where hints tie are entries compared.
//
// A full node first shares with a sibling, and splits only if those are nearly full too. That
// keeps nodes over 80% full, where plain splitting gives 69%. At either end of the tree, where
// timestamps arrive, a split leaves the old leaf full. Siblings that have become sparse merge.
//
// # Invariants
//
// All leaves are equally deep and no node is empty. Every branch describes its child exactly,
// and every key in a leaf is inside its window.
package btree

import (
	"encoding/binary"
	"math"

	"miniredisd/internal/arena"
	"miniredisd/sds"
)

// MemberAt is the offset of the member in an entry.
const MemberAt = 8

// An Entry is the bytes of an entry.
type Entry []byte

// Score returns the entry's score.
func (e Entry) Score() float64 { return math.Float64frombits(binary.LittleEndian.Uint64(e)) }

// SetScore changes the score of an entry that is not in a tree. It must not be NaN.
func (e Entry) SetScore(score float64) { binary.LittleEndian.PutUint64(e, math.Float64bits(score)) }

// Member returns the entry's member, in place.
func (e Entry) Member() []byte { return sds.Text(e[MemberAt:]) }

// keyOf turns sign and magnitude into one ascending scale, on which the two zeros meet.
func keyOf(score float64) uint64 {
	const sign = 1 << 63
	b := math.Float64bits(score)
	negative := uint64(int64(b) >> 63)
	return sign + (b&^sign ^ negative - negative)
}

// A Header is all of a tree's own state. It holds no Go pointers, so it can live in a block. The
// zero Header is an empty tree, which takes no memory.
type Header struct {
	root      arena.Ref
	height    int // levels of inner nodes
	count     int
	footprint int
}

// A Tree is a Header together with the arena that its nodes and entries are in.
type Tree struct {
	*Header
	Arena *arena.Arena
}

// Len returns the number of entries.
func (h *Header) Len() int { return h.count }

// Footprint returns the total size of the nodes, without the entries.
func (h *Header) Footprint() int { return h.footprint }

// Entry returns the entry with a reference, in place.
func (t Tree) Entry(ref arena.Ref) Entry { return t.Arena.Bytes(ref) }

func (t Tree) key(ref arena.Ref) uint64 { return keyOf(t.Entry(ref).Score()) }
