package lua

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"miniredisd/internal/process"
)

func (m *Machine) baseLibrary() *Table {
	next, nextItem := m.NewFunction(baseNext), m.NewFunction(baseNextItem)
	t := m.NewLibrary(map[string]GoFunction{
		"assert":         baseAssert,
		"collectgarbage": baseCollectGarbage,
		"error":          baseError,
		"gcinfo":         func(m *Machine) int { return m.Return(Number(heapSize() >> 10)) },
		"getmetatable":   baseGetMetatable,
		"ipairs":         func(m *Machine) int { return m.iterate(nextItem, NumberValue(0)) },
		"load":           baseLoad,
		"loadstring":     baseLoadString,
		"next":           baseNext,
		"pairs":          func(m *Machine) int { return m.iterate(next, Nil) },
		"pcall":          basePcall,
		"rawequal":       func(m *Machine) int { return m.Return(Bool(m.CheckAny(1) == m.CheckAny(2))) },
		"rawget":         func(m *Machine) int { return m.Return(m.CheckTable(1).Get(m.CheckAny(2))) },
		"rawset":         baseRawSet,
		"select":         baseSelect,
		"setmetatable":   baseSetMetatable,
		"tonumber":       baseToNumber,
		"tostring":       baseToString,
		"type":           func(m *Machine) int { return m.Return(typeNames[m.CheckAny(1).Type()]) },
		"unpack":         baseUnpack,
		"xpcall":         baseXpcall,
	})
	t.SetString("_G", t)
	t.SetString("_VERSION", String("Lua 5.1"))
	return t
}

func baseAssert(m *Machine) int {
	if !Truth(m.CheckAny(1)) {
		m.raiseAt(1, String(beforeZero(m.OptString(2, "assertion failed!"))))
	}
	return m.NArgs()
}

func baseError(m *Machine) int {
	m.raiseAt(m.OptInt(2, 1), m.Arg(1))
	return 0
}

func basePcall(m *Machine) int {
	m.CheckAny(1)
	failure := m.try(m.NArgs())
	if failure != nil && m.options.Caught != nil {
		failure.Value = m.options.Caught(failure.Value)
	}
	return m.outcome(failure)
}

// outcome returns true and the values on the stack, or false and the error.
func (m *Machine) outcome(failure *Error) int {
	if failure != nil {
		m.Push(failure.Value)
	}
	m.state.Insert(Bool(failure == nil), 1)
	return m.NArgs()
}

// baseXpcall calls the handler once the stack has unwound. With no debug library, a script
// cannot tell.
func baseXpcall(m *Machine) int {
	handler := m.CheckAny(2)
	m.state.SetTop(1)
	failure := m.try(1)
	if failure == nil {
		return m.outcome(nil)
	}
	// An error in the handler goes to the handler.
	if _, ok := handler.(*Function); ok {
		for range MaxNesting {
			m.Push(handler)
			m.Push(failure.Value)
			if failure = m.try(2); failure == nil {
				m.state.SetTop(1)
				m.state.Insert(False, 1)
				return 2
			}
		}
	}
	return m.outcome(&Error{Value: String("error in error handling")})
}

// iterate returns what a generic for needs to walk the first argument.
func (m *Machine) iterate(next *Function, start Value) int {
	t := m.CheckTable(1)
	m.Push(next)
	m.Push(t)
	m.Push(start)
	return 3
}

func baseNext(m *Machine) int {
	t, position := m.CheckTable(1), -1
	if key := m.Arg(2); !isNil(key) {
		m.stepOver(key)
		if position = t.position(key); position < 0 {
			m.fault("invalid key to 'next'")
		}
	}
	key, value, at := t.from(position + 1)
	m.Step((at - position) / 4)
	if m.Push(key); isNil(key) {
		return 1
	}
	m.Push(value)
	return 2
}

func baseNextItem(m *Machine) int {
	i := m.CheckInt(2) + 1
	value := m.CheckTable(1).GetInt(i)
	if isNil(value) {
		return 0
	}
	m.Push(NumberValue(float64(i)))
	m.Push(value)
	return 2
}

func baseGetMetatable(m *Machine) int {
	metatable := m.metatable(m.CheckAny(1))
	if metatable == nil {
		return m.Return(Nil)
	}
	if shown := metatable.GetString("__metatable"); !isNil(shown) {
		return m.Return(shown)
	}
	return m.Return(metatable)
}

func baseSetMetatable(m *Machine) int {
	t := m.CheckTable(1)
	metatable, ok := m.Arg(2).(*Table)
	if !ok && (m.NArgs() < 2 || !isNil(m.Arg(2))) {
		m.ArgError(2, "nil or table expected")
	}
	if !isNil(m.metamethod(t, "__metatable")) {
		m.Errorf("cannot change a protected metatable")
	}
	m.checkWritable(t)
	t.metatable = metatable
	return m.Return(t)
}

func baseRawSet(m *Machine) int {
	m.RawSet(m.CheckTable(1), m.CheckAny(2), m.CheckAny(3))
	return m.Return(m.Arg(1))
}

func baseSelect(m *Machine) int {
	n := m.NArgs()
	m.Step(n / 4)
	if s, ok := m.Arg(1).(String); ok && strings.HasPrefix(string(s), "#") {
		return m.Return(NumberValue(float64(n - 1)))
	}
	i := m.CheckInt(1)
	if i < 0 {
		i += n
	}
	if i < 1 {
		m.ArgError(1, "index out of range")
	}
	return max(n-i, 0)
}

func baseUnpack(m *Machine) int {
	t := m.CheckTable(1)
	first := m.OptInt(2, 1)
	n := max(m.OptInt(3, t.Len())-first+1, 0)
	if !m.HasRoom(n) {
		m.Errorf("too many results to unpack")
	}
	m.Step(n)
	for i := range n {
		m.Push(t.GetInt(first + i))
	}
	return n
}

func baseToString(m *Machine) int {
	v := m.CheckAny(1)
	if handler := m.metamethod(v, "__tostring"); !isNil(handler) {
		return m.Return(m.call(handler, v))
	}
	switch v := v.(type) {
	case String:
		return m.Return(m.Arg(1))
	case Number:
		return m.Return(String(FormatNumber(float64(v))))
	}
	return m.Return(String(v.String()))
}

func baseToNumber(m *Machine) int {
	var f float64
	var ok bool
	if base := m.OptInt(2, 10); base == 10 {
		f, ok = m.toNumber(m.CheckAny(1))
	} else {
		s := m.CheckString(1)
		if base < 2 || base > 36 {
			m.ArgError(2, "base out of range")
		}
		m.Step(len(s) / bytesPerStep)
		f, ok = parseInBase(s, base)
	}
	if !ok {
		return m.Return(Nil)
	}
	return m.Return(NumberValue(f))
}

// parseInBase reads s as C's strtoul does: a negative number wraps round, and one that is too
// large becomes the largest.
func parseInBase(s string, base int) (float64, bool) {
	s, negative := cutSign(strings.Trim(beforeZero(s), spaces))
	if base == 16 && hasHexPrefix(s) {
		s = s[2:]
	}
	n, err := strconv.ParseUint(s, base, 64)
	if errors.Is(err, strconv.ErrRange) { // ParseUint has not looked at the rest.
		return math.MaxUint64, !strings.ContainsFunc(s, func(digit rune) bool {
			_, err := strconv.ParseUint(string(digit), base, 8)
			return err != nil
		})
	}
	if negative {
		n = -n
	}
	return float64(n), err == nil
}

func baseLoadString(m *Machine) int {
	source := m.CheckString(1)
	return m.load(source, m.OptString(2, source))
}

func baseLoad(m *Machine) int {
	name, reader := m.OptString(2, "=(load)"), m.CheckFunction(1)
	source := text{m: m}
	m.state.SetTop(0)
	m.Push(m.operator(m.NewFunction(func(m *Machine) int {
		for piece := m.call(reader); !isNil(piece) && piece != String(""); piece = m.call(reader) {
			s, ok := ToString(piece)
			if !ok {
				m.Errorf("reader function must return a string")
			}
			source.add(s)
		}
		return 0
	}).GFunction))
	if failure := m.try(1); failure != nil {
		m.Push(Nil)
		m.Push(failure.Value)
		return 2
	}
	return m.load(string(source.value().(String)), name)
}

func (m *Machine) load(source, name string) int {
	m.Charge(threadSize + 4*len(source)) // The lexer copies strings, and messages quote them.
	f, err := m.Compile(source, name)
	m.Step(10 * len(source))
	if err != nil {
		m.Push(Nil)
		m.Push(String(err.Error()))
		return 2
	}
	return m.Return(f)
}

// baseCollectGarbage leaves collecting to Go, whose collector serves the whole process and is not
// a script's to stop or tune. The count is of Go's heap.
func baseCollectGarbage(m *Machine) int {
	option := m.OptString(1, "collect")
	m.OptInt(2, 0)
	switch option {
	case "count":
		return m.Return(Number(heapSize()) / 1024)
	case "step":
		return m.Return(True)
	case "setpause", "setstepmul":
		return m.Return(Number(200))
	case "collect", "stop", "restart":
	default:
		m.ArgError(1, "invalid option '"+option+"'")
	}
	return m.Return(Number(0))
}

func osClock(m *Machine) int {
	user, system, _ := process.CPUTime()
	return m.Return(Number((user + system).Seconds()))
}
