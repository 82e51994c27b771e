package roster_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/roster"
)

type pair struct {
	member int
	name   string
}

func TestAgainstASetOfPairs(t *testing.T) {
	names, members := []string{"", "a", "b", "c"}, []int{0, 1, 2, 3}
	random, model := rand.New(rand.NewPCG(1, 0)), map[pair]bool{}
	membersOf := func(name string) []int {
		return slices.DeleteFunc(slices.Clone(members), func(m int) bool { return !model[pair{m, name}] })
	}
	var r roster.Roster[int]
	for range 3000 {
		switch p := (pair{members[random.IntN(4)], names[random.IntN(4)]}); random.IntN(12) {
		case 0: // Those drained leave altogether, as watchers do.
			want, drained := membersOf(p.name), []int{}
			r.Drain([]byte(p.name), func(m int) {
				drained = append(drained, m)
				r.RemoveAll(m)
			})
			require.ElementsMatch(t, want, drained)
			maps.DeleteFunc(model, func(p pair, _ bool) bool { return slices.Contains(want, p.member) })
		case 1, 2, 3, 4:
			r.Remove(p.member, []byte(p.name))
			delete(model, p)
		default:
			r.Add(p.member, []byte(p.name))
			model[p] = true
		}

		require.Equal(t, len(model), r.Entries())
		lists, listed, nameBytes := 0, 0, 0
		for _, name := range names {
			require.ElementsMatch(t, membersOf(name), r.On([]byte(name)))
			lists += min(1, len(membersOf(name)))
			nameBytes += min(1, len(membersOf(name))) * len(name)
		}
		require.Equal(t, nameBytes, r.NameBytes())
		require.Len(t, r.Lists(), lists)
		for _, m := range members {
			want, bytes := [][]byte{}, 0
			for _, name := range names {
				if model[pair{m, name}] {
					want, bytes = append(want, []byte(name)), bytes+roster.Cost([]byte(name))
				}
			}
			require.Equal(t, want, r.Names(m))
			require.Equal(t, bytes, r.Bytes(m))
			listed += min(1, len(want))
		}
		require.Equal(t, listed, r.Members())
	}
}
