package lua

import (
	"fmt"

	glua "github.com/yuin/gopher-lua"
)

// coroutine is a value of the type "thread". gopher-lua suspends one by returning from its loop of
// instructions, so it needs no goroutine, and one that is abandoned is simply garbage.
type coroutine struct {
	thread  *thread // Nil once it is dead.
	status  string
	nesting int     // The machine's, when it was resumed. It cannot yield from any deeper.
	values  []Value // On their way in or out.
	body    []Value // Its function, until it has started.
	resumer *glua.LState
}

func (*coroutine) Type() glua.LValueType { return glua.LTThread }
func (c *coroutine) String() string      { return fmt.Sprintf("thread: %p", c) }

// The statuses of a coroutine.
const (
	suspended = "suspended"
	running   = "running"
	normal    = "normal"
	dead      = "dead"
)

// coroutineSource defines how a coroutine starts, and coroutine.yield. Values pass through the
// coroutine because gopher-lua miscounts those that it passes itself, and mishandles a yield that is
// a tail call.
const coroutineSource = `
local receive, suspend, finish = ...
return {
	function(body) finish(body(receive())) end,
	function(...) suspend(...) return receive() end,
}`

func (m *Machine) coroutineLibrary() *Table {
	define, _ := m.Compile(coroutineSource, "=coroutine")
	define.Env = &m.libraryMark // The functions that it makes inherit this.
	result, _ := m.Define(define, m.plumbing(coroutineReceive), m.plumbing(coroutineSuspend), m.plumbing(coroutineFinish))
	defined := result.(*Table)
	start := defined.GetInt(1).(*Function)
	library := m.NewLibrary(map[string]GoFunction{
		"create":  func(m *Machine) int { return m.Return(m.newCoroutine()) },
		"resume":  func(m *Machine) int { return coroutineResume(m, start) },
		"wrap":    func(m *Machine) int { return coroutineWrap(m, start) },
		"status":  func(m *Machine) int { return m.Return(String(m.checkCoroutine().status)) },
		"running": coroutineRunning,
	})
	library.SetString("yield", defined.GetInt(2))
	return library
}

// plumbing makes an operator that acts on the running coroutine.
func (m *Machine) plumbing(f func(*Machine, *coroutine) int) *Function {
	return m.operator(func(*glua.LState) int {
		c := m.thread.coroutine
		if c == nil || c.nesting != m.nesting {
			m.fault("attempt to yield across metamethod/C-call boundary")
		}
		return f(m, c)
	})
}

// keepValues takes the arguments, for the other side of a yield or resume.
func (c *coroutine) keepValues(m *Machine) { c.values = m.unbundle(c.values[:0]) }

func (c *coroutine) pushValues(m *Machine) int {
	for _, v := range c.values {
		m.Push(v)
	}
	clear(c.values)
	return len(c.values)
}

// coroutineReceive is the first thing to run after each resume. It hides the resumer from
// gopher-lua, which would otherwise recover an error itself, keep only its text, and wipe locals
// that closures still refer to.
func coroutineReceive(m *Machine, c *coroutine) int {
	c.resumer, m.state.Parent = m.state.Parent, nil
	m.state.Panic = m.instructionFailed // Starting a coroutine resets it.
	return c.pushValues(m)
}

func coroutineSuspend(m *Machine, c *coroutine) int {
	c.keepValues(m)
	c.status, m.state.Parent, c.resumer = suspended, c.resumer, nil
	return m.state.Yield()
}

func coroutineFinish(m *Machine, c *coroutine) int {
	defer func() { c.status = dead }()
	return coroutineSuspend(m, c)
}

// A coroutine's stack is smaller than others, since a script may make many.
const (
	coroutineCalls  = MaxCallDepth / 4
	coroutineValues = MaxStackValues / 4
)

func (m *Machine) newCoroutine() *coroutine {
	body, ok := m.Arg(1).(*Function)
	if !ok || body.IsG || body.Env == &m.libraryMark {
		m.ArgError(1, "Lua function expected")
	}
	m.Charge(threadSize)
	c := &coroutine{status: suspended, body: []Value{body}}
	c.thread = m.newThread(stackLimits{calls: coroutineCalls, values: coroutineValues, growth: coroutineValues / 32})
	c.thread.coroutine = c
	return c
}

func (m *Machine) checkCoroutine() *coroutine {
	c, ok := m.Arg(1).(*coroutine)
	if !ok {
		m.ArgError(1, "coroutine expected")
	}
	return c
}

// resume passes the arguments to c and runs it. It replaces them with what c yields or returns, or
// else returns the error value.
func (m *Machine) resume(c *coroutine, start *Function) (failure Value) {
	if c.status != suspended {
		return String("cannot resume " + c.status + " coroutine")
	}
	if m.nesting+nestingWeight >= MaxCallDepth {
		return String("C stack overflow")
	}
	c.keepValues(m)
	m.state.SetTop(0)
	if outer := m.thread.coroutine; outer != nil {
		outer.status = normal
		defer func() { outer.status = running }()
	}
	resumer := m.state
	thrown := m.protect(c.thread, func() {
		m.nesting += nestingWeight
		c.status, c.nesting = running, m.nesting
		m.shared.CurrentThread = nil
		_, _, _ = resumer.Resume(c.thread.state, start, c.body...) // Errors panic, and values are in c.
	})
	m.shared.CurrentThread = nil // It would keep a thread alive after a failure.
	if c.body = nil; c.status != suspended {
		c.status, c.thread, c.resumer = dead, nil, nil
	}
	if thrown == nil {
		c.pushValues(m)
		return nil
	}
	if thrown.Cause != nil {
		panic(thrown)
	}
	return thrown.Value
}

func coroutineResume(m *Machine, start *Function) int {
	c := m.checkCoroutine()
	m.state.Remove(1)
	if failure := m.resume(c, start); failure != nil {
		m.Push(False)
		m.Push(failure)
		return 2
	}
	m.state.Insert(True, 1)
	return m.NArgs()
}

func coroutineWrap(m *Machine, start *Function) int {
	c := m.newCoroutine()
	return m.Return(holding(m.NewFunction(func(m *Machine) int {
		if failure := m.resume(c, start); failure != nil {
			m.raiseAt(1, failure)
		}
		return m.NArgs()
	}), c))
}

func coroutineRunning(m *Machine) int {
	if c := m.thread.coroutine; c != nil {
		return m.Return(c)
	}
	return m.Return(Nil)
}
