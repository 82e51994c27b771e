package list

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"miniredisd/datatypes"
	"miniredisd/internal/arena"
)

var defaults = Limits{Node: -2}

func newList() List { return Create(datatypes.NewValue(&datatypes.Heap{Arena: arena.NewOnHeap()})) }

func collect(l List, from End, skip, n int) (texts []string) {
	for text := range l.Walk(from, skip, n) {
		texts = append(texts, string(text))
	}
	return texts
}

func destroy(l List) {
	for more := true; more; {
		more = l.FreeSome()
	}
	l.v.Arena().Free(l.v.Ref())
}

// A model is a list beside the slice that it must agree with.
type model struct {
	list List
	want []string
	lim  Limits
}

var (
	anyEnd  = rapid.SampledFrom([]End{Left, Right})
	anyText = rapid.OneOf(
		rapid.SampledFrom([]string{"", "a", "b", "7", "007", strings.Repeat("y", 127), strings.Repeat("y", 128)}),
		rapid.Map(rapid.Int(), strconv.Itoa),
		rapid.Map(rapid.IntRange(1, 300), func(n int) string { return strings.Repeat("x", n) }),
		rapid.SampledFrom([]string{"a", "b", strings.Repeat("z", 1500), strings.Repeat("z", 17000)}),
	)
	anyLimits = rapid.Custom(func(t *rapid.T) Limits {
		return Limits{
			Node:  rapid.SampledFrom([]int{-1, 4, -2, 16, 1, 0, -5, 1000}).Draw(t, "node"),
			Depth: rapid.IntRange(0, 2).Draw(t, "depth"),
			Alone: rapid.SampledFrom([]int{0, 0, 100}).Draw(t, "alone"),
		}
	})
)

// seenFrom runs f on the slice in the order in which it is met from an end.
func (m *model) seenFrom(end End, f func()) {
	if end == Right {
		slices.Reverse(m.want)
		defer func() { slices.Reverse(m.want) }()
	}
	f()
}

func (m *model) index(t *rapid.T) int {
	if len(m.want) == 0 {
		t.Skip()
	}
	return rapid.IntRange(0, len(m.want)-1).Draw(t, "index")
}

func (m *model) Configure(t *rapid.T) { m.lim = anyLimits.Draw(t, "limits") }

func (m *model) Push(t *rapid.T) {
	end := anyEnd.Draw(t, "end")
	var texts [][]byte
	m.seenFrom(end, func() {
		for _, text := range rapid.SliceOfN(anyText, 1, 40).Draw(t, "texts") {
			texts, m.want = append(texts, []byte(text)), slices.Insert(m.want, 0, text)
		}
	})
	m.list.Push(end, m.lim, texts...)
}

func (m *model) Drop(t *rapid.T) {
	end, n := anyEnd.Draw(t, "end"), m.index(t)+1
	m.seenFrom(end, func() {
		require.Equal(t, m.want[0], string(m.list.Peek(end)))
		m.want = m.want[n:]
	})
	m.list.Drop(end, n, m.lim)
}

func (m *model) Insert(t *rapid.T) {
	index, text := rapid.IntRange(0, len(m.want)).Draw(t, "index"), anyText.Draw(t, "text")
	m.list.Insert(index, []byte(text), m.lim)
	m.want = slices.Insert(m.want, index, text)
}

func (m *model) Set(t *rapid.T) {
	index, text := m.index(t), anyText.Draw(t, "text")
	require.Equal(t, m.want[index], string(m.list.Get(index)))
	m.list.Set(index, []byte(text), m.lim)
	m.want[index] = text
}

func (m *model) FindAndRemove(t *rapid.T) {
	text, end, most := m.want[m.index(t)], anyEnd.Draw(t, "end"), rapid.IntRange(1, 20).Draw(t, "most")
	var indexes []int
	m.seenFrom(end, func() {
		n, i := len(m.want), -1
		m.want = slices.DeleteFunc(m.want, func(s string) bool {
			if i++; s == text {
				indexes = append(indexes, fromEnd(end, i, n))
			}
			return s == text && len(indexes) <= most
		})
	})
	require.Equal(t, indexes, slices.Collect(m.list.Find([]byte(text), end, m.list.Len())))
	require.Equal(t, min(most, len(indexes)), m.list.Remove([]byte(text), end, most, m.lim))
}

func (m *model) Walk(t *rapid.T) {
	end, skip := anyEnd.Draw(t, "end"), m.index(t)
	n := rapid.IntRange(1, len(m.want)-skip).Draw(t, "n")
	m.seenFrom(end, func() { require.Equal(t, m.want[skip:][:n], collect(m.list, end, skip, n)) })
}

func (m *model) Copy(*rapid.T) {
	old, v := m.list, datatypes.NewValue(m.list.v.Heap)
	copy(v.Resize(old.Size(), 0), old.v.Bytes()[:old.Size()])
	m.list = Of(v)
	m.list.Unshare()
	destroy(old)
}

func (m *model) Check(t *rapid.T) {
	require.NoError(t, m.list.Check())
	require.True(t, slices.Equal(m.want, collect(m.list, Left, 0, m.list.Len())))
	require.EqualValues(t, len(m.list.v.Block())+m.list.Owned(), m.list.v.Arena().Used())
}

func TestAgreesWithASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &model{list: newList(), lim: anyLimits.Draw(t, "limits")}
		t.Repeat(rapid.StateMachineActions(m))
		destroy(m.list)
		require.Zero(t, m.list.v.Arena().Used())
	})
}

func fill(l List, end End, n int, lim Limits) List {
	for i := range n {
		l.Push(end, lim, fmt.Appendf(nil, "element:%08d", i))
	}
	return l
}

func TestBytesAnElement(t *testing.T) {
	for n, most := range map[int]float64{10: 19.5, 100: 19, 400: 19, 600: 19, 3000: 18.5, 100_000: 17.3} {
		for _, end := range []End{Left, Right} {
			used := fill(newList(), end, n, defaults).v.Arena().Used()
			require.LessOrEqual(t, float64(used)/float64(n), most, "%d elements", n)
		}
	}
}

func TestGivesMemoryBack(t *testing.T) {
	l := fill(newList(), Left, 20_000, defaults)
	for l.Len() > 0 {
		require.Less(t, int(l.v.Arena().Used()), 64+l.Len()*17*2)
		l.Drop(Right, 1, defaults)
	}

	for range 200 {
		l.Push(Right, defaults, append(slices.Repeat([][]byte{[]byte("common")}, 100), []byte("rare"))...)
	}
	l.Remove([]byte("common"), Left, l.Len(), Limits{Node: 100})
	require.Less(t, l.Owned(), 2000)
}

func TestCompressesTheMiddle(t *testing.T) {
	l := fill(newList(), Right, 5000, Limits{Node: -2, Depth: 2})
	for i, n := range l.nodes() {
		require.Equal(t, i >= 2 && i < l.runs()-2, n.compressed > 0, "node %d", i)
	}
	require.Less(t, l.Owned(), 5000*17*2/3)
}

// A queue of steady length creeps along its block, and must seldom have to move back.
func TestQueuesSeldomMove(t *testing.T) {
	text := bytes.Repeat([]byte("x"), 16)
	for length := 400; length < 500; length++ {
		l, moves := fill(newList(), Left, length, defaults), 0
		for range 500 {
			var before, after run
			l.read(&before, 0)
			l.Push(Left, defaults, text)
			l.read(&after, 0)
			if after.count > 100 && &after.block[after.end] != &before.block[before.end] {
				moves++
			}
			l.Drop(Right, 1, defaults)
		}
		require.Less(t, moves, 50, "%d elements", length)
	}
}

func TestFreesInSlices(t *testing.T) {
	l := fill(newList(), Right, 3*datatypes.FreeStep, Limits{Node: 1})
	require.Equal(t, []bool{true, true, false}, []bool{l.FreeSome(), l.FreeSome(), l.FreeSome()})
	require.Zero(t, l.Owned())
}
