package lua

import "fmt"

// GoFunction is a function that scripts can call. It reads its arguments with Arg and the Check
// methods, pushes its results and returns how many they are. It fails by calling Errorf, ArgError
// or Raise, which panic. Any method that takes a step or runs Lua code may panic likewise.
type GoFunction func(m *Machine) int

// NArgs returns the number of arguments. Ask before pushing, since it counts pushed values too.
func (m *Machine) NArgs() int { return m.state.GetTop() }

// Arg returns argument i, counting from 1, or Nil if there are fewer.
func (m *Machine) Arg(i int) Value { return m.state.Get(i) }

// Push adds a result.
func (m *Machine) Push(v Value) { m.state.Push(v) }

// Return pushes one result and returns 1, to end a GoFunction with.
func (m *Machine) Return(v Value) int {
	m.state.Push(v)
	return 1
}

// HasRoom reports whether n more results would stay within MaxResults.
func (m *Machine) HasRoom(n int) bool { return n <= MaxResults-m.NArgs() }

// CheckAny returns argument i, which may be nil but must be given.
func (m *Machine) CheckAny(i int) Value {
	if i > m.NArgs() {
		m.ArgError(i, "value expected")
	}
	return m.Arg(i)
}

// CheckString returns argument i, which must be a string or a number.
func (m *Machine) CheckString(i int) string {
	s, ok := ToString(m.Arg(i))
	if !ok {
		m.TypeError(i, "string")
	}
	return s
}

// CheckNumber returns argument i, which must be a number or a string that reads as one.
func (m *Machine) CheckNumber(i int) float64 {
	f, ok := m.toNumber(m.Arg(i))
	if !ok {
		m.TypeError(i, "number")
	}
	return f
}

// CheckInteger is CheckNumber followed by Truncate.
func (m *Machine) CheckInteger(i int) int { return int(Truncate(m.CheckNumber(i))) }

// CheckInt is CheckInteger cut to its low 32 bits, for what is an int in C.
func (m *Machine) CheckInt(i int) int { return int(int32(m.CheckInteger(i))) }

// CheckTable returns argument i, which must be a table.
func (m *Machine) CheckTable(i int) *Table {
	t, ok := m.Arg(i).(*Table)
	if !ok {
		m.TypeError(i, "table")
	}
	return t
}

// CheckFunction returns argument i, which must be a function.
func (m *Machine) CheckFunction(i int) *Function {
	f, ok := m.Arg(i).(*Function)
	if !ok {
		m.TypeError(i, "function")
	}
	return f
}

// OptString is CheckString, but returns fallback for a nil or missing argument.
func (m *Machine) OptString(i int, fallback string) string {
	if isNil(m.Arg(i)) {
		return fallback
	}
	return m.CheckString(i)
}

// OptInteger is CheckInteger, but returns fallback for a nil or missing argument.
func (m *Machine) OptInteger(i, fallback int) int {
	if isNil(m.Arg(i)) {
		return fallback
	}
	return m.CheckInteger(i)
}

// OptInt is CheckInt, but returns fallback for a nil or missing argument.
func (m *Machine) OptInt(i, fallback int) int { return int(int32(m.OptInteger(i, fallback))) }

// TypeError raises "bad argument #i to 'f' (expected expected, got …)".
func (m *Machine) TypeError(i int, expected string) {
	got := "no value"
	if i <= m.NArgs() {
		got = TypeName(m.Arg(i))
	}
	m.ArgError(i, fmt.Sprintf("%s expected, got %s", expected, got))
}

// ArgError raises "bad argument #i to 'f' (problem)", where f is the name that the script called
// the running function by.
func (m *Machine) ArgError(i int, problem string) {
	name, method := m.calledAs()
	if method {
		i--
	}
	if method && i == 0 {
		m.Errorf("calling '%s' on bad self (%s)", name, problem)
	}
	m.Errorf("bad argument #%d to '%s' (%s)", i, name, problem)
}
