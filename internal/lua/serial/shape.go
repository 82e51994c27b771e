package serial

import (
	"math"

	"miniredisd/internal/lua"
)

// Shape is what decides whether a table is written as an array or as a map.
type Shape struct {
	// Pairs is the number of keys.
	Pairs int
	// Indexed says that every key is an integer from 1 to 2^31-1. Highest is then the highest.
	Indexed bool
	Highest int
}

// ShapeOf looks at each key of t, and takes a step for each slot.
func ShapeOf(m *lua.Machine, t *lua.Table) Shape {
	s := Shape{Indexed: true}
	for key := range t.All() {
		s.Pairs++
		if n, _ := key.(lua.Number); n >= 1 && n <= math.MaxInt32 && n == lua.Number(int(n)) {
			s.Highest = max(s.Highest, int(n))
		} else {
			s.Indexed = false
		}
	}
	m.Step(1 + t.Slots())
	return s
}
