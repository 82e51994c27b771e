package lua

import (
	"reflect"

	glua "github.com/yuin/gopher-lua"
)

// Rough sizes in bytes, for Footprint.
const (
	tableSize    = 96
	functionSize = 64
	upvalueSize  = 56
	siteSize     = 200 // with its instructions, and any operator
	// A string this long is counted once, however many refer to it.
	sharedLength = 256
)

// Footprint returns roughly how many bytes some functions keep alive between calls: their code,
// and all that their upvalues lead to. It takes time in proportion.
func Footprint(functions ...*Function) int {
	w := footprint{seen: map[Value]bool{}, seenBytes: map[uintptr]bool{}}
	for _, f := range functions {
		w.add(f)
	}
	for len(w.pending) > 0 { // Tables may nest too deep for recursion.
		v := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		w.open(v)
	}
	return w.bytes
}

type footprint struct {
	bytes     int
	pending   []Value
	seen      map[Value]bool
	seenBytes map[uintptr]bool
}

func (w *footprint) add(v Value) {
	switch v := v.(type) {
	case String:
		if len(v) >= sharedLength {
			start := reflect.ValueOf(v).Pointer()
			if w.seenBytes[start] {
				return
			}
			w.seenBytes[start] = true
		}
		w.bytes += valueSize + len(v)
	case *Table, *Function, *coroutine, *chunk:
		if !w.seen[v] {
			w.seen[v], w.pending = true, append(w.pending, v)
		}
	}
}

func (w *footprint) open(v Value) {
	switch v := v.(type) {
	case *Table:
		w.bytes += tableSize + cap(v.array)*valueSize + cap(v.entries)*entrySize
		for key, value := range v.All() {
			w.add(key)
			w.add(value)
		}
		if v.metatable != nil {
			w.add(v.metatable)
		}
	case *Function:
		w.bytes += functionSize + len(v.Upvalues)*upvalueSize
		for _, upvalue := range v.Upvalues {
			w.add(upvalue.Value())
		}
		if !v.IsG {
			w.add(v.Proto.Constants[0])
		}
	case *chunk:
		w.bytes += len(v.name) + len(v.sites)*siteSize
		for i := range v.sites {
			w.add(v.sites[i].constant)
		}
	case *coroutine:
		for _, body := range v.body {
			w.add(body)
		}
		if v.thread != nil {
			w.bytes += threadSize
			w.addLocals(v.thread.state)
		}
	}
}

func (w *footprint) addLocals(s *glua.LState) {
	for level := range maxLevels {
		frame, ok := s.GetStack(level)
		if !ok {
			return
		}
		function, _ := s.GetInfo("f", frame, Nil)
		w.add(function)
		for i := 1; ; i++ {
			name, local := s.GetLocal(frame, i)
			if name == "" {
				break
			}
			w.add(local)
		}
	}
}

// holding tells Footprint of a value that a Go function keeps.
func holding(f *Function, v Value) *Function {
	upvalue := new(glua.Upvalue)
	upvalue.SetValue(v)
	f.Upvalues = append(f.Upvalues, upvalue)
	return f
}

// HeapGrew reports whether Go's heap has grown by a quarter of the memory limit since it last said
// so, which is when it is worth asking Footprint what has been kept. It looks once a tick at most.
func (m *Machine) HeapGrew() bool {
	if !m.ticker.unseen {
		return false
	}
	size := readMetric("/gc/heap/live:bytes") // As of the last collection, so garbage is no growth.
	m.ticker.unseen, m.heapSeen = false, min(m.heapSeen, size)
	if size < m.heapSeen+m.options.MemoryLimit/4 {
		return false
	}
	m.heapSeen = size
	return true
}
