package lua

import (
	"slices"

	glua "github.com/yuin/gopher-lua"
)

// operators are the Go functions that stand in for instructions. Those here serve every site.
// Those that know a site's constants are made by methods of Machine.
type operators struct {
	index, setIndex, setGlobal, receiver *Function
	length, concat, bundle, packArg      *Function
	// arithmetic has all but + and -. gopher-lua's % and ^ differ from Lua's, and its * and / lose
	// the sign of a zero.
	arithmetic map[string]*Function
}

// operator makes a function that errors do not count as a level of the stack.
func (m *Machine) operator(f glua.LGFunction) *Function {
	return &Function{IsG: true, GFunction: f, Env: &m.operatorMark}
}

func (m *Machine) makeOperators() {
	m.operators = operators{
		index: m.operator(func(s *glua.LState) int { return m.Return(m.index(s.Get(1), s.Get(2), 0)) }),
		setIndex: m.operator(func(s *glua.LState) int {
			m.setIndex(s.Get(1), s.Get(2), s.Get(3), 0)
			return 0
		}),
		setGlobal: m.operator(func(s *glua.LState) int {
			m.setIndex(m.globals, s.Get(1), s.Get(2), unnamed)
			return 0
		}),
		receiver: m.operator(func(*glua.LState) int {
			receiver := m.receiver
			m.receiver = nil
			return m.Return(receiver)
		}),
		length: m.operator(func(s *glua.LState) int { return m.Return(NumberValue(float64(m.length(s.Get(1))))) }),
		concat: m.operator(func(*glua.LState) int { return m.Return(m.concat()) }),
		bundle: m.operator(func(*glua.LState) int { return m.Return(&bundle{m.unbundle(nil)}) }),
		packArg: m.operator(func(*glua.LState) int {
			t := NewList(m.unbundle(nil))
			t.SetString("n", Number(m.NArgs()))
			return m.Return(t)
		}),
		arithmetic: map[string]*Function{
			"*": m.arithmetic("__mul", func(a, b float64) float64 { return a * b }),
			"/": m.arithmetic("__div", func(a, b float64) float64 { return a / b }),
			"%": m.arithmetic("__mod", modulo),
			"^": m.arithmetic("__pow", power),
		},
	}
}

// catchInstructions gives every type a metatable that only gopher-lua sees. An instruction whose
// operands are not the usual ones looks there, and so hands the case to us.
func (m *Machine) catchInstructions(s *glua.LState) {
	events := s.CreateTable(0, 8)
	for event, handler := range map[string]*Function{
		"__add": m.arithmetic("__add", func(a, b float64) float64 { return a + b }),
		"__sub": m.arithmetic("__sub", func(a, b float64) float64 { return a - b }),
		"__unm": m.operator(func(s *glua.LState) int {
			return m.Return(m.coerce("__unm", func(a, _ float64) float64 { return -a }, s.Get(1), s.Get(1)))
		}),
		"__eq":   m.operator(func(s *glua.LState) int { return m.Return(Bool(m.equal(s.Get(1), s.Get(2)))) }),
		"__lt":   m.operator(func(s *glua.LState) int { return m.Return(Bool(m.less(s.Get(1), s.Get(2)))) }),
		"__le":   m.operator(func(s *glua.LState) int { return m.Return(Bool(m.lessOrEqual(s.Get(1), s.Get(2)))) }),
		"__call": m.operator(func(*glua.LState) int { return m.callObject() }),
	} {
		events.RawSetString(event, handler)
	}
	for _, sample := range []Value{Nil, True, Number(0), String(""), &Function{}, &Userdata{}, &coroutine{}, &Table{}} {
		s.SetMetatable(sample, events)
	}
}

func (m *Machine) arithmetic(event string, compute func(a, b float64) float64) *Function {
	return m.operator(func(s *glua.LState) int { return m.Return(m.coerce(event, compute, s.Get(1), s.Get(2))) })
}

// forBound converts the start, limit or step of a numeric loop.
func (m *Machine) forBound(what string) *Function {
	return m.operator(func(s *glua.LState) int {
		f, ok := ToNumber(s.Get(1))
		if !ok {
			m.fault("'for' %s must be a number", what)
		}
		return m.Return(NumberValue(f))
	})
}

// constantKey is a key in the source. It remembers the entry in which it was last found, since
// the next table is mostly the same one or built alike.
type constantKey struct {
	key   Value
	entry int
}

func (m *Machine) indexConstant(object Value, k *constantKey, operand int) Value {
	t, isTable := object.(*Table)
	if _, isString := object.(String); isString {
		t, isTable = m.strings, true
	}
	if name, ok := k.key.(String); ok && isTable {
		if k.entry >= len(t.entries) || !t.entries[k.entry].isNamed(name) {
			found := t.findName(name)
			if found < 0 {
				return m.index(object, k.key, operand)
			}
			k.entry = found
		}
		if v := t.entries[k.entry].value; !isNil(v) {
			return v
		}
	}
	return m.index(object, k.key, operand)
}

func (m *Machine) getGlobal(name string) *Function {
	global := &constantKey{key: String(name)}
	return m.operator(func(*glua.LState) int { return m.Return(m.indexConstant(m.globals, global, unnamed)) })
}

func (m *Machine) getField(key Value) *Function {
	field := &constantKey{key: key}
	return m.operator(func(s *glua.LState) int { return m.Return(m.indexConstant(s.Get(1), field, 0)) })
}

func (m *Machine) getGlobalField(name string, key Value) *Function {
	global, field := &constantKey{key: String(name)}, &constantKey{key: key}
	return m.operator(func(*glua.LState) int {
		return m.Return(m.indexConstant(m.indexConstant(m.globals, global, unnamed), field, 0))
	})
}

// getMethod also keeps the object for the operator receiver, which is the next thing to run.
func (m *Machine) getMethod(name string) *Function {
	field := &constantKey{key: String(name)}
	return m.operator(func(s *glua.LState) int {
		method := m.indexConstant(s.Get(1), field, 0)
		m.receiver = s.Get(1)
		return m.Return(method)
	})
}

// bundle carries some of the values of a large constructor. Scripts never see one.
type bundle struct{ values []Value }

func (*bundle) Type() glua.LValueType { return glua.LTUserData }
func (*bundle) String() string        { return "bundle" }

// unbundle appends the arguments, with each bundle among them opened.
func (m *Machine) unbundle(values []Value) []Value {
	n := m.NArgs()
	values = slices.Grow(values, n)
	for i := 1; i <= n; i++ {
		if b, ok := m.Arg(i).(*bundle); ok {
			values = append(values, b.values...)
		} else {
			values = append(values, m.Arg(i))
		}
	}
	m.Charge(len(values) * valueSize)
	return values
}

// tableLayout is the shape of a constructor.
type tableLayout struct {
	fields []fieldLayout
	keyed  int // How many fields have a key.
	values int // How many values the fields take, if the last gives one.
}

// fieldLayout is of "name = value", "[key] = value" or, if zero, of a plain value.
type fieldLayout struct {
	name     Value
	computed bool
}

func (l *tableLayout) add(field fieldLayout) {
	l.fields = append(l.fields, field)
	if field.name != nil || field.computed {
		l.keyed++
	}
	if l.values++; field.computed {
		l.values++
	}
}

func (m *Machine) construct(layout tableLayout) *Function {
	if layout.keyed == 0 {
		return m.operator(func(*glua.LState) int { return m.Return(NewList(m.unbundle(nil))) })
	}
	return m.operator(func(*glua.LState) int {
		var buffer [bundleSize]Value
		values := m.unbundle(buffer[:0])
		t := NewTable(len(layout.fields)-layout.keyed+len(values)-layout.values, layout.keyed)
		items := values[:0]
		for _, field := range layout.fields {
			switch {
			case field.name != nil:
				t.Set(field.name, values[0])
			case field.computed:
				m.RawSet(t, values[0], values[1])
				values = values[1:]
			case len(values) == 0: // The last field is a call that returned nothing.
				continue
			default:
				items = append(items, values[0])
			}
			values = values[1:]
		}
		for i, item := range append(items, values...) {
			t.SetInt(i+1, item)
		}
		return m.Return(t)
	})
}
