package lua

import (
	"math"
	"strings"
)

// This file gives operations their meaning, metamethods included: section 2.8 of the Lua manual.
// Where a function takes an operand, that is the number under which the running instruction's
// site names the value.

// unnamed is the operand for a value that is in no variable.
const unnamed = -1

// maxIndexChain is how many __index or __newindex tables are followed.
const maxIndexChain = 100

func (m *Machine) metatable(v Value) *Table {
	switch v := v.(type) {
	case *Table:
		return v.metatable
	case String:
		return m.stringMetatable
	}
	return nil
}

func (m *Machine) metamethod(v Value, event string) Value {
	if metatable := m.metatable(v); metatable != nil {
		return metatable.GetString(event)
	}
	return Nil
}

// Index returns object[key] as a script would get it, through metatables.
func (m *Machine) Index(object, key Value) Value { return m.index(object, key, unnamed) }

func (m *Machine) index(object, key Value, operand int) Value {
	m.stepOver(key)
	for range maxIndexChain {
		t, isTable := object.(*Table)
		if isTable {
			if v := t.Get(key); t.metatable == nil || !isNil(v) {
				return v
			}
		}
		handler := m.metamethod(object, "__index")
		if isNil(handler) && isTable {
			return Nil
		}
		if m.isHandler(handler, object, operand) {
			return m.call(handler, object, key)
		}
		object, operand = handler, unnamed
	}
	m.fault("loop in gettable")
	return nil
}

func (m *Machine) setIndex(object, key, value Value, operand int) {
	for range maxIndexChain {
		handler := m.metamethod(object, "__newindex")
		if t, ok := object.(*Table); ok {
			if isNil(handler) || t.readOnly || !isNil(t.Get(key)) {
				m.RawSet(t, key, value)
				return
			}
			m.checkKey(key)
		}
		if m.isHandler(handler, object, operand) {
			m.call(handler, object, key, value)
			return
		}
		object, operand = handler, unnamed
	}
	m.fault("loop in settable")
}

// isHandler reports whether an object's __index or __newindex is to be called, not indexed.
func (m *Machine) isHandler(handler, object Value, operand int) bool {
	if isNil(handler) {
		m.operandFault("index", object, operand)
	}
	_, isFunction := handler.(*Function)
	return isFunction
}

// RawSet is Lua's rawset: it raises an error for a nil or NaN key and for a read-only table.
func (m *Machine) RawSet(t *Table, key, value Value) {
	m.checkWritable(t)
	m.stepOver(key)
	if slot := t.slot(key); slot != nil {
		*slot = value
		return
	}
	m.checkKey(key)
	if !isNil(value) {
		m.Charge(t.growth(key))
		t.insert(key, value)
	}
}

func (m *Machine) rawSetInt(t *Table, key int, value Value) {
	if !t.readOnly && uint(key-1) < uint(len(t.array)) {
		t.array[key-1] = value
		return
	}
	m.RawSet(t, NumberValue(float64(key)), value)
}

func (m *Machine) checkWritable(t *Table) {
	if t.readOnly {
		m.fault("Attempt to modify a readonly table")
	}
}

func (m *Machine) checkKey(key Value) {
	if isNil(key) {
		m.fault("table index is nil")
	}
	if n, ok := key.(Number); ok && math.IsNaN(float64(n)) {
		m.fault("table index is NaN")
	}
}

func (m *Machine) length(v Value) int {
	switch v := v.(type) {
	case String:
		return len(v)
	case *Table:
		return v.Len()
	}
	m.operandFault("get length of", v, 0)
	return 0
}

// eitherMetamethod returns the handler of a, or else of b.
func (m *Machine) eitherMetamethod(a, b Value, event string) Value {
	if handler := m.metamethod(a, event); !isNil(handler) {
		return handler
	}
	return m.metamethod(b, event)
}

// coerce does arithmetic on any two values.
func (m *Machine) coerce(event string, compute func(a, b float64) float64, a, b Value) Value {
	x, aIsNumber := m.toNumber(a)
	y, bIsNumber := m.toNumber(b)
	if aIsNumber && bIsNumber {
		return NumberValue(compute(x, y))
	}
	handler := m.eitherMetamethod(a, b, event)
	if isNil(handler) && aIsNumber {
		m.operandFault("perform arithmetic on", b, 1)
	} else if isNil(handler) {
		m.operandFault("perform arithmetic on", a, 0)
	}
	return m.call(handler, a, b)
}

func (m *Machine) toNumber(v Value) (float64, bool) {
	if n, ok := v.(Number); ok {
		return float64(n), true
	}
	m.stepOver(v)
	return ToNumber(v)
}

func isText(v Value) bool {
	switch v.(type) {
	case String, Number:
		return true
	}
	return false
}

// concat joins the arguments from the right, each run of strings and numbers in one go.
func (m *Machine) concat() Value {
	last := m.NArgs()
	for last > 1 {
		left, right := m.Arg(last-1), m.Arg(last)
		first := last - 1
		if isText(left) && isText(right) {
			for first > 1 && isText(m.Arg(first-1)) {
				first--
			}
			m.state.Replace(first, m.join(first, last))
		} else if handler := m.eitherMetamethod(left, right, "__concat"); !isNil(handler) {
			result := m.call(handler, left, right)
			m.state.Replace(first, result)
		} else if isText(left) {
			m.operandFault("concatenate", right, last-1)
		} else {
			m.operandFault("concatenate", left, first-1)
		}
		last = first
	}
	return m.Arg(1)
}

// maxNumberSize is the length of the longest number, such as -1.2345678901234e-308.
const maxNumberSize = 21

func (m *Machine) join(first, last int) Value {
	size := 0
	for i := first; i <= last; i++ {
		if s, ok := m.Arg(i).(String); ok {
			size += len(s)
		} else {
			size += maxNumberSize
		}
	}
	m.Charge(size)
	var joined strings.Builder
	joined.Grow(size)
	for i := first; i <= last; i++ {
		switch v := m.Arg(i).(type) {
		case String:
			joined.WriteString(string(v))
		case Number:
			var buffer [32]byte
			joined.Write(AppendNumber(buffer[:0], float64(v)))
		}
	}
	return String(joined.String())
}

// compare calls the handler for a comparison, if a and b are of one type and share it.
func (m *Machine) compare(a, b Value, event string) (result, handled bool) {
	handler := m.metamethod(a, event)
	if isNil(handler) || a.Type() != b.Type() || handler != m.metamethod(b, event) {
		return false, false
	}
	return Truth(m.call(handler, a, b)), true
}

// equal compares two different tables or userdata.
func (m *Machine) equal(a, b Value) bool {
	result, _ := m.compare(a, b, "__eq")
	return result
}

func (m *Machine) less(a, b Value) bool {
	switch a := a.(type) {
	case Number:
		if b, ok := b.(Number); ok {
			return a < b
		}
	case String:
		if b, ok := b.(String); ok {
			m.Step(min(len(a), len(b)) / bytesPerStep)
			return a < b
		}
	}
	result, handled := m.compare(a, b, "__lt")
	if !handled {
		m.orderFault(a, b)
	}
	return result
}

// lessOrEqual compares two values that are neither numbers nor strings.
func (m *Machine) lessOrEqual(a, b Value) bool {
	if result, handled := m.compare(a, b, "__le"); handled {
		return result
	}
	greater, handled := m.compare(b, a, "__lt")
	if !handled {
		m.orderFault(a, b)
	}
	return !greater
}

func (m *Machine) orderFault(a, b Value) {
	if a.Type() == b.Type() {
		m.fault("attempt to compare two %s values", TypeName(a))
	}
	m.fault("attempt to compare %s with %s", TypeName(a), TypeName(b))
}

// callObject calls its first argument, which is not a function, with the others.
func (m *Machine) callObject() int {
	handler, ok := m.metamethod(m.Arg(1), "__call").(*Function)
	if !ok {
		m.operandFault("call", m.Arg(1), 0)
	}
	m.state.Insert(handler, 1)
	m.callNested(m.NArgs()-1, allResults, 1) // To Lua this is a call like any other, and may go as deep.
	return m.NArgs()
}
