package lua

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// Limits on a script. Past one, it gets an error.
const (
	// DefaultMemoryLimit is twice the largest string that Redis stores.
	DefaultMemoryLimit = 1 << 30
	// MaxCallDepth is how deep Lua functions may call each other, as in Lua.
	MaxCallDepth = 20_000
	// MaxStackValues is how many locals, arguments and temporaries those calls may hold in all.
	MaxStackValues = 1 << 19
	// MaxNesting is how deep metamethods, callbacks, pcalls and coroutines may nest, as in Lua.
	MaxNesting = 200
	// MaxResults is the most values, with its arguments, that a Go function may return.
	MaxResults = 8000
)

const (
	// stepsPerCheck makes a check about every 100 µs.
	stepsPerCheck = 10_000
	// bytesPerStep is how much can be copied or compared in the time of an instruction.
	bytesPerStep = 64
	// mostBytesPerStep is more than a step allocates. The worst is a closure with many upvalues.
	mostBytesPerStep = 256
	// tick is the longest time between checks, but for one step.
	tick = 10 * time.Millisecond

	// Rough sizes in bytes, for Charge.
	valueSize  = 16
	entrySize  = 80
	threadSize = 32 << 10
)

// stepCounter takes a step for each instruction. It poses as a context because gopher-lua asks
// its context for Done before each one, which is the only hook that it has.
type stepCounter struct{ m *Machine }

func (c stepCounter) Done() <-chan struct{} {
	if c.m.steps--; c.m.steps < 0 || c.m.ticker.due.Load() {
		c.m.check(0)
	}
	return nil
}

func (stepCounter) Deadline() (time.Time, bool) { return time.Time{}, false }
func (stepCounter) Err() error                  { return nil }
func (stepCounter) Value(any) any               { return nil }

// A ticker brings a check when steps are slow, as one that compares two huge strings is. Its
// timer fires only once, so a machine that is not used is simply garbage.
type ticker struct {
	timer  *time.Timer
	due    atomic.Bool
	unseen bool // HeapGrew has not looked since the last tick.
}

// rewind sets the timer going, unless it is.
func (t *ticker) rewind() {
	switch {
	case t.timer == nil:
		t.timer = time.AfterFunc(tick, func() { t.due.Store(true) })
	case t.due.Load():
		t.due.Store(false)
		t.unseen = true
		t.timer.Reset(tick)
	}
}

// Step counts n units of work, each about as long as one instruction, towards the next call of
// Options.Interrupt. A GoFunction calls it in every loop that a script can make long.
func (m *Machine) Step(n int) {
	if m.steps -= n; m.steps < 0 {
		m.check(0)
	}
}

// stepOver takes the steps for reading v, if it is a string.
func (m *Machine) stepOver(v Value) {
	if s, ok := v.(String); ok {
		m.Step(len(s) / bytesPerStep)
	}
}

// Charge announces that a GoFunction is about to allocate n bytes, or has just allocated a few,
// and raises "not enough memory" if the script would then hold more than its limit. What becomes
// garbage is not held, so nothing is ever given back. It takes steps in proportion too.
func (m *Machine) Charge(n int) {
	if m.steps -= n / bytesPerStep; m.steps < 0 {
		m.check(n)
	}
}

// check gives the host its turn, and sees that the script can afford to allocate n more bytes.
func (m *Machine) check(n int) {
	// The host may be preparing a call, or a coroutine be yet to reach coroutineReceive.
	if m.thread == nil || m.state.Parent != nil {
		return
	}
	m.memory.steps += stepsPerCheck - m.steps
	m.steps = stepsPerCheck
	m.ticker.rewind()
	if m.options.Interrupt != nil {
		if err := m.options.Interrupt(); err != nil {
			panic(m.locate(&Error{Value: String(err.Error()), Cause: err}))
		}
	}
	if !m.memory.allows(n, m.options.MemoryLimit) {
		m.Raise(String("not enough memory"))
	}
}

// memoryMeter finds how much a script holds from how much Go's heap has grown since its first
// check. Adding up allocations would miss gopher-lua's own, and would fail a script that only
// makes a lot of garbage. Others in the process make the heap grow too, so a script is not blamed
// until it has taken enough steps to have filled its limit itself.
type memoryMeter struct {
	steps   int
	started bool
	base    int
	peak    int // The most growth that it has seen.
	// tolerated is the growth below which there is no need to collect. It keeps a script that
	// holds nearly all that it may from causing a collection at each check.
	tolerated int
}

func (meter *memoryMeter) allows(n, limit int) bool {
	if n > limit {
		return false
	}
	size := heapSize()
	if !meter.started {
		meter.started, meter.base, meter.tolerated = true, size, limit
	}
	meter.base = min(meter.base, size) // It included garbage.
	meter.peak = max(meter.peak, size-meter.base+n)
	if size-meter.base+n <= meter.tolerated || meter.steps <= limit/mostBytesPerStep {
		return true
	}
	runtime.GC()
	held := heapSize() - meter.base + n
	meter.tolerated = max(limit, min(held, limit)+limit/4)
	return held <= limit
}

// settle collects after a call that took much. Its garbage would be counted into the base of the
// next, which could then hold that much more.
func (meter *memoryMeter) settle(limit int) {
	if meter.peak > limit/4 {
		debug.FreeOSMemory()
	}
}

func heapSize() int { return readMetric("/memory/classes/heap/objects:bytes") }

func readMetric(name string) int {
	samples := [...]metrics.Sample{{Name: name}}
	metrics.Read(samples[:])
	return int(samples[0].Value.Uint64())
}

// text is a string being built, which charges the machine as it grows.
type text struct {
	m     *Machine
	bytes []byte
}

func (t *text) add(s string) {
	if size := len(t.bytes) + len(s); size > cap(t.bytes) {
		size = max(size, 2*cap(t.bytes), 64)
		t.m.Charge(size)
		t.bytes = append(make([]byte, 0, size), t.bytes...)
	}
	t.bytes = append(t.bytes, s...)
}

func (t *text) value() Value {
	t.m.Charge(len(t.bytes))
	return String(t.bytes)
}
