// Package roster keeps which members are on which named lists, and finds either from the other.
// Subscriptions, watched keys and tracked keys are all rosters, with clients as the members.
//
// A list is a slice, so that going through it is quick. Each member knows its place on each of its
// lists, so that it can leave in constant time: the last member takes its place.
package roster

import "slices"

// A Roster holds members of type M. The zero Roster is empty. A list exists while it has members.
type Roster[M comparable] struct {
	byName    map[string]*List[M]
	lists     []*List[M]
	members   map[M]*membership[M]
	entries   int
	nameBytes int
}

type membership[M comparable] struct {
	places map[*List[M]]int
	bytes  int
}

// Cost is roughly the bytes that it takes to put a member on a new list.
func Cost(name []byte) int { return 200 + 2*len(name) }

// A List is a name and its members. Neither may be changed in place.
type List[M comparable] struct {
	Name    []byte
	Members []M
	place   int // in Roster.lists
}

// Lists returns every list. The result is valid until the roster changes.
func (r *Roster[M]) Lists() []*List[M] { return r.lists }

// Members returns the number of members that are on any list.
func (r *Roster[M]) Members() int { return len(r.members) }

// Entries returns the total length of the lists.
func (r *Roster[M]) Entries() int { return r.entries }

// NameBytes returns the total length of the lists' names.
func (r *Roster[M]) NameBytes() int { return r.nameBytes }

// Bytes returns the total Cost of the lists that a member is on.
func (r *Roster[M]) Bytes(member M) int { return r.of(member).bytes }

func (r *Roster[M]) of(member M) membership[M] {
	if m := r.members[member]; m != nil {
		return *m
	}
	return membership[M]{}
}

// On returns the members of a list. The result is valid until the roster changes.
func (r *Roster[M]) On(name []byte) []M {
	if list := r.byName[string(name)]; list != nil {
		return list.Members
	}
	return nil
}

// Count returns the number of lists that a member is on.
func (r *Roster[M]) Count(member M) int { return len(r.of(member).places) }

// Names returns the names of the lists that a member is on, in order.
func (r *Roster[M]) Names(member M) [][]byte {
	names := make([][]byte, 0, r.Count(member))
	for list := range r.of(member).places {
		names = append(names, list.Name)
	}
	slices.SortFunc(names, slices.Compare)
	return names
}

// Add puts a member on a list, unless it is there.
func (r *Roster[M]) Add(member M, name []byte) {
	if r.byName == nil {
		r.byName, r.members = map[string]*List[M]{}, map[M]*membership[M]{}
	}
	list := r.byName[string(name)]
	if list == nil {
		list = &List[M]{Name: append([]byte{}, name...), place: len(r.lists)}
		r.byName[string(name)], r.lists = list, append(r.lists, list)
		r.nameBytes += len(name)
	}
	m := r.members[member]
	if m == nil {
		m = &membership[M]{places: map[*List[M]]int{}}
		r.members[member] = m
	}
	if _, there := m.places[list]; !there {
		m.places[list], list.Members = len(list.Members), append(list.Members, member)
		m.bytes += Cost(name)
		r.entries++
	}
}

// Remove takes a member off a list, if it is there.
func (r *Roster[M]) Remove(member M, name []byte) { r.remove(member, r.byName[string(name)]) }

// RemoveAll takes a member off every list.
func (r *Roster[M]) RemoveAll(member M) {
	for list := range r.of(member).places {
		r.remove(member, list)
	}
}

// Drain takes each member off a list, and then calls leaving with it. That may remove members too.
func (r *Roster[M]) Drain(name []byte, leaving func(M)) {
	list := r.byName[string(name)]
	for list != nil && len(list.Members) > 0 {
		member := list.Members[len(list.Members)-1]
		r.remove(member, list)
		leaving(member)
	}
}

func (r *Roster[M]) remove(member M, list *List[M]) {
	m := r.members[member]
	if m == nil {
		return
	}
	place, there := m.places[list]
	if !there {
		return
	}
	r.members[fill(&list.Members, place)].places[list] = place
	m.bytes -= Cost(list.Name)
	r.entries--
	if delete(m.places, list); len(m.places) == 0 {
		delete(r.members, member)
	}
	if len(list.Members) == 0 {
		fill(&r.lists, list.place).place = list.place
		delete(r.byName, string(list.Name))
		r.nameBytes -= len(list.Name)
	}
	const worthFreeing = 1024 // A Go map never gives back the room that it once needed.
	if len(r.lists) == 0 && cap(r.lists) > worthFreeing {
		*r = Roster[M]{}
	}
}

// fill removes an element by moving the last to its place, and returns the one that was last.
func fill[T any](s *[]T, place int) T {
	last := len(*s) - 1
	moved := (*s)[last]
	(*s)[place] = moved
	*s = slices.Delete(*s, last, last+1)
	return moved
}
