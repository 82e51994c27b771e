package geo

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/datatypes/zset"
)

// A Hit is a member that a search found. It is valid until the sorted set changes.
type Hit struct {
	// Member is not text, because a small set spells out all its numbers in the same place.
	Member   listpack.Element
	Score    float64
	Distance float64 // metres from the centre
}

// NoLimit is the limit of a search that finds everything.
const NoLimit = math.MaxInt

// Search finds the members inside the shape, and stops once it has limit of them. It puts them
// in room if they fit.
func (s Shape) Search(z zset.ZSet, limit int, room []Hit) []Hit {
	var windows [2]window
	hits, centre := room[:0], s.centre.position()
	for _, w := range s.appendWindows(windows[:0]) {
		w.walk(z, func(member []byte, score float64) bool {
			if distance, inside := s.measure(centre, HashOf(score).Point().position()); inside {
				hits = append(hits, Hit{listpack.Of(member), score, distance})
			}
			return len(hits) < limit
		})
		if len(hits) == limit {
			break
		}
	}
	return hits
}

// Nearest is a Search that finds the count members nearest the centre, and perhaps others.
//
// A shape may hold millions when ten are wanted. So each search gives up at a few times count,
// and the radius is bisected until one holds enough members but not too many.
func (s Shape) Nearest(z zset.ZSet, count int, room []Hit) []Hit {
	// So many halvings narrow any radius down to about a cell. If they were not enough, there is
	// a crowd at one distance.
	const rounds = 26

	count = min(count, z.Len())
	tooMany := 4*count + 32
	hits := s.Search(z, tooMany, room)
	if len(hits) < tooMany {
		return hits
	}
	var short, long float64
	for range rounds {
		switch {
		case len(hits) == tooMany:
			NearestFirst.Sort(hits)
			long = hits[count-1].Distance
		case len(hits) < count:
			short = s.radius
		default:
			return hits
		}
		s.radius = (short + long) / 2
		hits = s.Search(z, tooMany, hits)
	}
	s.radius = long
	return s.Search(z, NoLimit, hits)
}

// An Order is a direction to sort in.
type Order int

// The orders.
const (
	NearestFirst  Order = 1
	FarthestFirst Order = -1
)

// Sort sorts by distance. Members as near as each other keep the set's order.
func (o Order) Sort(hits []Hit) {
	slices.SortFunc(hits, func(a, b Hit) int {
		if a.Distance != b.Distance {
			return int(o) * cmp.Compare(a.Distance, b.Distance)
		}
		return cmp.Or(cmp.Compare(a.Score, b.Score), compareMembers(a.Member, b.Member))
	})
}

func compareMembers(a, b listpack.Element) int {
	var roomA, roomB datatypes.Digits
	return bytes.Compare(a.Text(&roomA), b.Text(&roomB))
}
