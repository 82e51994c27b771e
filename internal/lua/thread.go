package lua

import glua "github.com/yuin/gopher-lua"

// thread is a stack of calls. The host's call has one, and so has each coroutine and each pcall.
//
// On an error, gopher-lua closes every upvalue of the stack, which cuts the functions that live on
// from their variables. With a stack of its own, a pcall simply drops it after an error.
type thread struct {
	state     *glua.LState
	caller    *thread    // The thread that waits in pcall for this one.
	coroutine *coroutine // The one that this thread is, or is a pcall within.
}

// stackLimits are the most calls and values that a thread holds, and how many values it grows by.
type stackLimits struct{ calls, values, growth int }

func (m *Machine) newThread(limits stackLimits) *thread {
	s := glua.NewState(glua.Options{
		SkipOpenLibs:  true,
		CallStackSize: limits.calls, MinimizeStackMemory: true,
		RegistrySize: 128, RegistryMaxSize: limits.values, RegistryGrowStep: limits.growth,
	})
	if m.shared == nil {
		m.shared = s.G
		m.shared.MainThread = new(glua.LState) // A real one would keep what a failed script left on it.
		m.catchInstructions(s)
	}
	s.G, s.Env, s.Panic = m.shared, nil, m.instructionFailed
	s.SetContext(stepCounter{m})
	return &thread{state: s}
}

func (m *Machine) switchTo(t *thread) {
	m.thread, m.state = t, nil
	if t != nil {
		m.state = t.state
	}
}

// takeThread returns an empty thread for a protected call.
func (m *Machine) takeThread() *thread {
	if last := len(m.idle) - 1; last >= 0 {
		t := m.idle[last]
		m.idle[last], m.idle = nil, m.idle[:last]
		return t
	}
	return m.newThread(stackLimits{calls: MaxCallDepth, values: MaxStackValues, growth: MaxStackValues / 32})
}

// maxIdleThreads is how many threads are kept for reuse. Each may have grown to 8 MB.
const maxIdleThreads = 4

// release takes back a thread whose call succeeded.
func (m *Machine) release(t *thread) {
	t.state.SetTop(0)
	t.caller, t.coroutine = nil, nil
	if len(m.idle) < maxIdleThreads {
		m.idle = append(m.idle, t)
	}
}

// protect runs f on the thread t, and returns the error that it raises.
func (m *Machine) protect(t *thread, f func()) (failure *Error) {
	previous, nesting := m.thread, m.nesting
	defer func() {
		if recovered := recover(); recovered != nil {
			failure = m.asError(recovered)
		}
		m.nesting = nesting
		m.switchTo(previous)
	}()
	m.switchTo(t)
	f()
	return nil
}

// allResults asks for as many results as a function gives.
const allResults = glua.MultRet

// nestingWeight is what a call from Go into Lua adds to Machine.nesting, so that MaxNesting of
// them reach MaxCallDepth.
const nestingWeight = MaxCallDepth / MaxNesting

// callPushed calls the value that was pushed before the last args, and leaves its results.
func (m *Machine) callPushed(args, results int) { m.callNested(args, results, nestingWeight) }

func (m *Machine) callNested(args, results, weight int) {
	if m.nesting += weight; m.nesting >= MaxCallDepth {
		m.fault("C stack overflow")
	}
	m.Step(1)
	m.state.Call(args, results)
	m.nesting -= weight
}

// call calls f from a Go function, and returns its first result.
func (m *Machine) call(f Value, args ...Value) Value {
	s := m.state
	s.Push(f)
	for _, arg := range args {
		s.Push(arg)
	}
	m.callPushed(len(args), 1)
	return m.pop()
}

func (m *Machine) pop() Value {
	v := m.state.Get(-1)
	m.state.Pop(1)
	return v
}

// try is pcall. It calls the last n values, the function first, and replaces them with its
// results, or removes them and returns the error. An interruption is not caught.
func (m *Machine) try(n int) *Error {
	t := m.takeThread()
	m.Step(n)
	m.state.XMoveTo(t.state, n)
	t.caller, t.coroutine = m.thread, m.thread.coroutine
	failure := m.protect(t, func() { m.callPushed(n-1, allResults) })
	if failure == nil {
		t.state.XMoveTo(m.state, t.state.GetTop())
		m.release(t)
		return nil
	}
	if failure.Cause != nil {
		panic(failure)
	}
	m.Charge(threadSize)
	return failure
}
