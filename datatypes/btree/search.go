package btree

import (
	"bytes"
	"math/bits"
	"sort"
	"unsafe"

	"miniredisd/internal/arena"
	"miniredisd/internal/cpu"
)

// maxHeight is out of reach: each level takes ten times the insertions of the one below.
const maxHeight = 14

// A path leads from the root to a slot. Step i is the parent of the node on level i.
type path struct {
	steps [maxHeight]step
	leaf  *leaf
	at    int
}

type step struct {
	node *inner
	at   int
}

func (s step) branch() *branch { return &s.node.branches[s.at] }

// Rank returns the number of entries before one that is in the tree.
func (t Tree) Rank(ref arena.Ref) int {
	var p path
	t.seekEntry(&p, ref)
	return t.rank(&p)
}

// CountBelow returns the number of entries with a lower score or, if orEqual, with none higher.
func (t Tree) CountBelow(score float64, orEqual bool) int {
	if t.count == 0 {
		return 0
	}
	key := keyOf(score)
	if orEqual {
		key++
	}
	var p path
	t.seek(&p, key, nil)
	return t.rank(&p)
}

// CountWhile returns the number of entries before the first that fails a test. Those
// that pass must all come before those that fail.
func (t Tree) CountWhile(test func(Entry) bool) (count int) {
	if t.count == 0 {
		return 0
	}
	node := t.root
	for range t.height {
		branches := t.inner(node).used()
		at := sort.Search(len(branches)-1, func(i int) bool { return !test(t.Entry(branches[i+1].first)) })
		count, node = count+total(branches[:at]), branches[at].child
	}
	return count + t.countEntries(t.loadLeaf(node).used(), test)
}

func (t Tree) rank(p *path) int {
	rank := p.at
	for _, s := range p.steps[:t.height] {
		rank += total(s.node.branches[:s.at])
	}
	return rank
}

// seekRank finds the entry with a rank.
func (t Tree) seekRank(p *path, rank int) {
	node := t.root
	for level := t.height - 1; level >= 0; level-- {
		s := step{node: t.inner(node)}
		for ; rank >= s.branch().count; s.at++ {
			rank -= s.branch().count
		}
		p.steps[level], node = s, s.branch().child
	}
	p.leaf, p.at = t.leaf(node), rank
}

// seekEntry finds an entry that is in the tree. In the leaf its reference is enough to know it by.
func (t Tree) seekEntry(p *path, ref arena.Ref) {
	entry := t.Entry(ref)
	t.descend(p, keyOf(entry.Score()), entry.Member())
	for p.leaf.slots[p.at].ref() != ref {
		p.at++
	}
}

// seek finds the place for a key and a member, which may be just past the end of a leaf.
func (t Tree) seek(p *path, key uint64, member []byte) {
	hint := t.descend(p, key, member)
	slots := p.leaf.used()
	if p.at == len(slots) || slots[p.at].hint() != hint {
		return
	}
	tied := slots[p.at:p.leaf.countBelow(makeSlot(hint, 1<<refBits-1))]
	p.at += t.countEntries(tied, func(e Entry) bool {
		k := keyOf(e.Score())
		return k < key || k == key && bytes.Compare(e.Member(), member) < 0
	})
}

// countEntries is a binary search for the first slot whose entry fails a test.
func (t Tree) countEntries(slots []slot, test func(Entry) bool) (at int) {
	for end := len(slots); at < end; {
		middle := (at + end) / 2
		// Whichever way this test goes, have the entry for the next on its way.
		t.Arena.Prefetch(slots[(at+middle)/2].ref())
		t.Arena.Prefetch(slots[(middle+end)/2].ref())
		if test(t.Entry(slots[middle].ref())) {
			at = middle + 1
		} else {
			end = middle
		}
	}
	return at
}

// descend finds the leaf for a key and a member, and its first slot without a lower hint.
func (t Tree) descend(p *path, key uint64, member []byte) (hint uint64) {
	node := t.root
	for level := t.height - 1; level >= 0; level-- {
		n := t.inner(node)
		at := n.lastBelow(key + 1)
		if n.branches[at].key == key {
			at = t.breakTie(n, n.lastBelow(key), at, member)
		}
		p.steps[level], node = step{n, at}, n.branches[at].child
	}
	p.leaf = t.loadLeaf(node)
	hint, _ = p.leaf.hint(key)
	p.at = p.leaf.countBelow(makeSlot(hint, 0))
	return hint
}

// loadLeaf asks for all of a leaf at once, which a binary search would wait for line by line.
func (t Tree) loadLeaf(ref arena.Ref) *leaf {
	l := t.leaf(ref)
	cpu.Prefetch(unsafe.Pointer(l), arena.SizeOf[leaf]())
	return l
}

// breakTie picks the branch for a member, from low to high, where all after low have its key.
func (t Tree) breakTie(n *inner, low, high int, member []byte) int {
	for low < high {
		middle := (low + high + 1) / 2
		if bytes.Compare(t.Entry(n.branches[middle].first).Member(), member) <= 0 {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return low
}

// lastBelow returns the last branch with a lower key, or else the first.
func (n *inner) lastBelow(key uint64) (at int) {
	for left := n.len; left > 1; left -= left >> 1 {
		at += left >> 1 & maskIfLess(n.branches[at+left>>1].key, key)
	}
	return at
}

// countBelow returns the number of slots that are less than s.
func (l *leaf) countBelow(s slot) (at int) {
	for left := int(l.len); left > 1; left -= left >> 1 {
		at += left >> 1 & maskIfLess(uint64(l.slots[at+left>>1]), uint64(s))
	}
	return at + 1&maskIfLess(uint64(l.slots[at]), uint64(s))
}

// maskIfLess returns all ones if a < b, and otherwise zero. Each step of a binary search is a
// coin toss, and a processor that has to guess its outcome loses more time than the step takes.
func maskIfLess(a, b uint64) int {
	_, borrow := bits.Sub64(a, b, 0)
	return -int(borrow)
}
