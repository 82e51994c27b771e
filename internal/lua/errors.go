package lua

import (
	"fmt"
	"iter"
	"runtime"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// Error is how a Call failed.
type Error struct {
	// Value is what was raised: a String such as "user_script:1: boom", or whatever the script
	// gave to error, or a Go function to Raise.
	Value Value
	// Source is the chunk name, such as "@user_script", and Line the line, of the Lua function
	// that failed or that called the Go function that did. They are "" and 0 if there is none.
	Source string
	Line   int
	// Cause is the error of Options.Interrupt, if that ended the script. Value is then its text.
	Cause error
}

func (e *Error) Error() string {
	if s, ok := ToString(e.Value); ok {
		return s
	}
	return "error object is a " + TypeName(e.Value) + " value"
}

// Raise fails the running GoFunction with v as the error value. It does not return.
func (m *Machine) Raise(v Value) { panic(m.locate(&Error{Value: v})) }

// Errorf raises a message, after the position of the calling script, such as "user_script:1: ".
func (m *Machine) Errorf(format string, args ...any) {
	m.Raise(String(m.level(1).position() + fmt.Sprintf(format, args...)))
}

// raiseAt raises v, after the position of a level of the stack if it is a string or a number.
func (m *Machine) raiseAt(level int, v Value) {
	if message, ok := ToString(v); ok && level > 0 {
		m.Charge(len(message))
		v = String(m.level(level).position() + message)
	}
	m.Raise(v)
}

// fault raises the error of an operation, which has a position only if a script did it directly.
func (m *Machine) fault(format string, args ...any) {
	m.Raise(String(m.level(0).position() + fmt.Sprintf(format, args...)))
}

func (m *Machine) operandFault(action string, v Value, operand int) {
	if name := m.level(0).operand(operand); name.kind != "" {
		m.fault("attempt to %s %s '%s' (a %s value)", action, name.kind, name.name, TypeName(v))
	}
	m.fault("attempt to %s a %s value", action, TypeName(v))
}

// locate fills in where the running script is.
func (m *Machine) locate(e *Error) *Error {
	for f := range m.frames() {
		if f.chunk != nil {
			e.Source, e.Line = f.chunk.name, f.site.line
			break
		}
	}
	return e
}

// instructionFailed receives the errors that gopher-lua raises itself, which are for comparing
// values of two types and for running out of registers.
func (m *Machine) instructionFailed(s *glua.LState) {
	message := s.Get(-1).String()
	if at := strings.Index(message, "attempt to compare"); at >= 0 {
		m.fault("%s", message[at:])
	}
	panic(m.stackOverflow())
}

func (m *Machine) stackOverflow() *Error {
	e := m.locate(&Error{})
	e.Value = String(fmt.Sprintf("%s:%d: stack overflow", shortName(e.Source, runtimeNameSize), e.Line))
	return e
}

// A full stack makes gopher-lua panic in two more ways.
const (
	framesExhausted = "lua callstack overflow"
	// Out of registers in a tail call, it seeks the line of the instruction before the first.
	noInstruction = "index out of range [-1]"
)

// asError turns what was recovered from a script into its error. Any other panic is a bug, perhaps
// the host's, and goes on.
func (m *Machine) asError(recovered any) *Error {
	switch r := recovered.(type) {
	case *Error:
		return r
	case string:
		if r == framesExhausted {
			return m.stackOverflow()
		}
	case runtime.Error:
		if strings.HasSuffix(r.Error(), noInstruction) && m.level(0).entering {
			return m.stackOverflow()
		}
	}
	panic(recovered)
}

// frame is a running function. That of a Go function is zero.
type frame struct {
	chunk    *chunk
	site     *site
	entering bool // It has yet to run an instruction.
}

// position is the start of a message about the frame.
func (f frame) position() string {
	if f.chunk == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", shortName(f.chunk.name, runtimeNameSize), f.site.line)
}

func (f frame) operand(i int) variable {
	if f.chunk == nil || i < 0 || i >= len(f.site.operands) {
		return variable{}
	}
	return f.site.operands[i]
}

// maxLevels is how far down the stack errors look. gopher-lua finds each level from the top.
const maxLevels = 200

// frames yields the running functions, innermost first, but for operators.
func (m *Machine) frames() iter.Seq[frame] {
	return func(yield func(frame) bool) {
		for t := m.thread; t != nil; t = t.caller {
			for level := range maxLevels {
				info, ok := t.state.GetStack(level)
				if !ok {
					break
				}
				v, _ := t.state.GetInfo("flS", info, Nil)
				function, f := v.(*Function), frame{}
				if !function.IsG && function.Env != &m.libraryMark {
					f.chunk = function.Proto.Constants[0].(*chunk)
					f.site, f.entering = &f.chunk.sites[info.CurrentLine], info.CurrentLine == 0
				}
				if function.Env != &m.operatorMark && !yield(f) {
					return
				}
				if info.What == "tail" { // Its caller's frame is gone, and levels lose their way.
					yield(frame{})
					return
				}
				if info.What == "main" {
					break
				}
			}
		}
	}
}

// level returns the running function for 0, its caller for 1, and so on.
func (m *Machine) level(n int) frame {
	for f := range m.frames() {
		if n == 0 {
			return f
		}
		n--
	}
	return frame{}
}

// calledAs returns the name by which a script called the running Go function.
func (m *Machine) calledAs() (name string, method bool) {
	v := m.level(1).operand(0)
	if v.name == "" {
		return "?", false
	}
	return v.name, v.kind == "method"
}
