package lua

import "sort"

func (m *Machine) tableLibrary() *Table {
	return m.NewLibrary(map[string]GoFunction{
		"concat":   tableConcat,
		"foreach":  tableForEach,
		"foreachi": tableForEachItem,
		"getn":     func(m *Machine) int { return m.Return(NumberValue(float64(m.CheckTable(1).Len()))) },
		"insert":   tableInsert,
		"maxn":     tableMaxN,
		"remove":   tableRemove,
		"setn":     tableSetN,
		"sort":     tableSort,
	})
}

func tableConcat(m *Machine) int {
	separator, t := m.OptString(2, ""), m.CheckTable(1)
	joined := text{m: m}
	for i, last := m.OptInt(3, 1), m.OptInt(4, t.Len()); i <= last; i++ {
		m.Step(1)
		s, ok := ToString(t.GetInt(i))
		if !ok {
			m.Errorf("invalid value (%s) at index %d in table for 'concat'", TypeName(t.GetInt(i)), i)
		}
		if joined.add(s); i < last {
			joined.add(separator)
		}
	}
	return m.Return(joined.value())
}

func tableForEach(m *Machine) int {
	t, f := m.CheckTable(1), m.CheckFunction(2)
	m.Step(t.Slots())
	for key, value := range t.All() {
		if result := m.call(f, key, value); !isNil(result) {
			return m.Return(result)
		}
	}
	return 0
}

func tableForEachItem(m *Machine) int {
	t, f := m.CheckTable(1), m.CheckFunction(2)
	for i := range t.Len() {
		if result := m.call(f, NumberValue(float64(i+1)), t.GetInt(i+1)); !isNil(result) {
			return m.Return(result)
		}
	}
	return 0
}

func tableInsert(m *Machine) int {
	t, n := m.CheckTable(1), m.NArgs()
	position := t.Len() + 1
	switch n {
	case 2:
	case 3:
		end := position
		position = m.CheckInt(2)
		for i := end; i > position; i-- {
			m.Step(1)
			m.rawSetInt(t, i, t.GetInt(i-1))
		}
	default:
		m.Errorf("wrong number of arguments to 'insert'")
	}
	m.rawSetInt(t, position, m.Arg(n))
	return 0
}

func tableRemove(m *Machine) int {
	t := m.CheckTable(1)
	last := t.Len()
	position := m.OptInt(2, last)
	if position < 1 || position > last {
		return 0
	}
	removed := t.GetInt(position)
	for i := position; i < last; i++ {
		m.Step(1)
		m.rawSetInt(t, i, t.GetInt(i+1))
	}
	m.rawSetInt(t, last, Nil)
	return m.Return(removed)
}

func tableMaxN(m *Machine) int {
	t, highest := m.CheckTable(1), Number(0)
	m.Step(t.Slots())
	for key := range t.All() {
		if n, ok := key.(Number); ok {
			highest = max(highest, n)
		}
	}
	return m.Return(highest)
}

func tableSetN(m *Machine) int {
	m.CheckTable(1)
	m.Errorf("'setn' is obsolete")
	return 0
}

// tableSort uses Go's sort, which is never quadratic and stays in bounds whatever the order
// function says. Like Lua's it is not stable, but it leaves equal items in another order.
func tableSort(m *Machine) int {
	s := &sorter{m: m, table: m.CheckTable(1)}
	if !isNil(m.Arg(2)) {
		s.less = m.CheckFunction(2)
	}
	sort.Sort(s)
	return 0
}

type sorter struct {
	m     *Machine
	table *Table
	less  *Function
}

func (s *sorter) Len() int { return s.table.Len() }

func (s *sorter) Less(i, j int) bool {
	s.m.Step(1)
	a, b := s.table.GetInt(i+1), s.table.GetInt(j+1)
	if s.less == nil {
		return s.m.less(a, b)
	}
	return Truth(s.m.call(s.less, a, b))
}

func (s *sorter) Swap(i, j int) {
	a, b := s.table.GetInt(i+1), s.table.GetInt(j+1)
	s.m.rawSetInt(s.table, i+1, b)
	s.m.rawSetInt(s.table, j+1, a)
}
