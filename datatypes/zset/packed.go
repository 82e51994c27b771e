package zset

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"miniredisd/datatypes"
	"miniredisd/datatypes/btree"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/arena"
)

// packed is the layout of a small set. A pair is a member and its score.
type packed struct {
	listpack.Pack
	room *datatypes.Digits
}

func (z ZSet) packed() packed {
	return packed{listpack.Pack{Tail: &z.v.Tail, At: 1}, &z.v.Scratch[0]}
}

// scoreElement returns a score as it is stored. As in Redis, that turns -0 into 0.
func scoreElement(score float64, room *[8]byte) listpack.Element {
	if score == 0 {
		return listpack.Bytes(nil)
	}
	word := math.Float64bits(score)
	binary.BigEndian.PutUint64(room[:], word)
	return listpack.Bytes(room[:8-bits.TrailingZeros64(word)/8])
}

// readScore returns the score of the pair at the start of b, and the pair's size.
func readScore(b []byte) (score float64, size int) {
	at := listpack.Skip(b) + 1
	width := int(b[at-1]) // A short string starts with its length.
	var word uint64
	if len(b) >= at+8 {
		word = binary.BigEndian.Uint64(b[at:]) &^ (math.MaxUint64 >> uint(8*width))
	} else {
		for i, digit := range b[at : at+width] {
			word |= uint64(digit) << uint(56-8*i)
		}
	}
	return math.Float64frombits(word), at + width
}

// readMember returns the member of the pair at the start of b.
func (p packed) readMember(b []byte) []byte {
	e, _ := listpack.Read(b)
	return e.Text(p.room)
}

func pairSize(b []byte) int {
	at := listpack.Skip(b)
	return at + 1 + int(b[at])
}

// skipPairs returns the offset that is n pairs after another.
func skipPairs(body []byte, at, n int) int {
	for range n {
		at += pairSize(body[at:])
	}
	return at
}

// find returns the offset and the score of a member.
func (p packed) find(member []byte) (at int, score float64, found bool) {
	_, body := p.Open()
	if at = listpack.Find(body, listpack.Of(member), 2); at < 0 {
		return 0, 0, false
	}
	score, _ = readScore(body[at:])
	return at, score, true
}

func (p packed) rank(member []byte) (rank int, score float64, found bool) {
	end, score, found := p.find(member)
	_, body := p.Open()
	for at := 0; at < end; rank++ {
		at += pairSize(body[at:])
	}
	return rank, score, found
}

// place returns the offset at which a member belongs.
func (p packed) place(member []byte, score float64) (at int) {
	_, body := p.Open()
	for at < len(body) {
		other, size := readScore(body[at:])
		if other > score || other == score && bytes.Compare(p.readMember(body[at:]), member) > 0 {
			break
		}
		at += size
	}
	return at
}

func (p packed) insert(at int, member []byte, score float64) {
	var room [8]byte
	p.Splice(at, 0, listpack.Of(member), scoreElement(score, &room))
}

// fill copies sorted entries into an empty pack, many at a time, so that its block seldom moves.
func (p packed) fill(tree btree.Tree, refs []arena.Ref) {
	const batch = 32
	var rooms [batch][8]byte
	var elements [2 * batch]listpack.Element
	for len(refs) > 0 {
		n := min(batch, len(refs))
		for i, ref := range refs[:n] {
			entry := tree.Entry(ref)
			elements[2*i], elements[2*i+1] = listpack.Of(entry.Member()), scoreElement(entry.Score(), &rooms[i])
		}
		_, body := p.Open()
		p.Splice(len(body), 0, elements[:2*n]...)
		refs = refs[n:]
	}
}

// move gives the member at an offset another score. It slides the pairs in between aside, where
// removing and inserting would shrink the block and grow it again.
func (p packed) move(from int, member []byte, score float64) {
	_, body := p.Open()
	to, size := p.place(member, score), pairSize(body[from:])
	var pairRoom [128]byte
	pair := append(pairRoom[:0], body[from:from+size]...)
	if to > from {
		to -= size
		copy(body[from:to], body[from+size:])
	} else {
		copy(body[to+size:], body[to:from])
	}
	copy(body[to:], pair)

	var room [8]byte
	p.Splice(to+listpack.Skip(pair), 1, scoreElement(score, &room))
}

// span returns the first run of pairs that are neither before a range nor past it.
func (p packed) span(before, within func(pair []byte) bool) (s Span) {
	_, body := p.Open()
	at := 0
	for ; at < len(body) && before(body[at:]); at += pairSize(body[at:]) {
		s.From++
	}
	for s.To = s.From; at < len(body) && within(body[at:]); at += pairSize(body[at:]) {
		s.To++
	}
	return s
}

func (p packed) walk(s Span, reverse bool, visit func(member []byte, score float64) bool) {
	_, body := p.Open()
	// Pairs can be found only from the front, so note where they all are.
	var room [128]int
	offsets := append(room[:0], skipPairs(body, 0, s.From))
	for i := range s.Len() - 1 {
		offsets = append(offsets, skipPairs(body, offsets[i], 1))
	}
	for i := range s.Len() {
		if reverse {
			i = len(offsets) - 1 - i
		}
		pair := body[offsets[i]:]
		if score, _ := readScore(pair); !visit(p.readMember(pair), score) {
			return
		}
	}
}

func (p packed) pick(pick datatypes.Pick, visit func(member []byte, score float64)) {
	p.Pick(pick, 2, func(pair []byte) {
		score, _ := readScore(pair)
		visit(p.readMember(pair), score)
	})
}

func (z ZSet) checkPacked() error {
	if err := z.packed().Check(); err != nil {
		return err
	}
	if n := z.packed().Len(); n%2 != 0 {
		return fmt.Errorf("zset: %d elements do not make pairs", n)
	}
	seen := map[string]bool{}
	var previous []byte
	var previousScore float64
	for member, score := range z.all {
		if seen[string(member)] || len(seen) > 0 && !btree.Before(previousScore, previous, score, member) {
			return fmt.Errorf("zset: %q is repeated or out of order", member)
		}
		seen[string(member)] = true
		previous, previousScore = append(previous[:0], member...), score
	}
	return nil
}
