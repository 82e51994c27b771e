package script

import (
	"math"

	"miniredisd/internal/engine"
	"miniredisd/internal/lua"
	"miniredisd/internal/number"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
)

const (
	// stepsPerCall brings an interrupt after every few commands, since any of them may be slow.
	stepsPerCall = 1000
	// Scratch space that one call has grown past this many bytes is let go.
	maxScratch = 64 << 10
)

// redisCall is redis.call, which raises the errors that redis.pcall returns.
func (in *interpreter) redisCall(m *lua.Machine) int {
	result, failed := in.callCommand()
	if failed {
		m.Raise(result)
	}
	return m.Return(result)
}

func (in *interpreter) redisPCall(m *lua.Machine) int {
	result, _ := in.callCommand()
	return m.Return(result)
}

// callCommand runs the command that the machine's arguments spell.
func (in *interpreter) callCommand() (result lua.Value, failed bool) {
	r, c := &in.run, in.running().ctx
	in.machine.Step(stepsPerCall)
	args, err := in.request()
	if err != nil {
		return errorTable(err.Error()), true
	}
	command, fits := c.Engine.Commands.Match(args, in.latest)
	if err := r.admit(command, fits, args); err != nil {
		if command != nil {
			c.Engine.Stats.Of(command).Rejected++
		}
		c.Engine.Stats.CountError(err.Error())
		return countedError(err.Error()), true
	}
	in.latest, r.wrote = command, r.wrote || command.Flags&spec.Write != 0 && c.MayRun(command, args)

	outer := c.Reply
	in.replies.RESP3, in.replies.Limit = r.resp3, replyLimit(outer)
	c.Reply = &in.replies
	if r.unrecorded {
		err = c.CallUnrecorded(command, args)
	} else {
		err = c.Call(command, args)
	}
	c.Reply = outer
	return in.takeReply(), err != nil
}

// admit returns the reason why a run may not call a command, if there is one. Every command that
// a program calls is judged here, but for the user's rights, which the engine's Call checks.
func (r *run) admit(command *engine.Command, fits bool, args [][]byte) error {
	switch {
	case command == nil:
		return engine.Error("ERR Unknown Redis command called from script")
	case !fits:
		return engine.Error("ERR Wrong number of args calling Redis command from script")
	case command.Flags&spec.NoScript != 0 && !r.state.allows(args):
		return engine.Error("ERR This Redis command is not allowed from script")
	case r.readOnly && command.Flags&(spec.Write|spec.MayReplicate) != 0:
		return engine.Error("ERR Write commands are not allowed from read-only scripts.")
	case r.wrote: // To refuse now would leave its work half done.
		return nil
	case command.Flags&spec.Write != 0 && r.ctx.WritesRefused() != nil:
		return r.ctx.WritesRefused()
	case command.Flags&spec.DenyOOM != 0 && r.program.Flags&allowOOM == 0 && r.ctx.OutOfMemory():
		return engine.ErrOutOfMemory
	}
	return nil
}

// allows reports whether AllowDebug covers a command that is not for scripts.
func (s *State) allows(args [][]byte) bool {
	return s.AllowDebug && engine.Is(args[0], "debug") && (engine.Is(args[1], "protocol") || engine.Is(args[1], "sleep"))
}

// request returns the machine's arguments as those of a command. They last until the next call.
func (in *interpreter) request() ([][]byte, error) {
	m, args, text := in.machine, in.args[:0], in.text[:0]
	n := m.NArgs()
	if n == 0 {
		return nil, engine.Error("ERR Please specify at least one argument for this redis lib call")
	}
	for i := 1; i <= n; i++ {
		start := len(text)
		switch arg := m.Arg(i).(type) {
		case lua.String:
			if start+len(arg) > maxScratch {
				m.Charge(start + len(arg)) // One long string may be given thousands of times.
			}
			text = append(text, arg...)
		case lua.Number:
			text = appendArgument(text, float64(arg))
		default:
			return nil, engine.Error("ERR Lua redis lib command arguments must be strings or integers")
		}
		args = append(args, text[start:len(text):len(text)]) // Growing text leaves these in place.
	}
	if in.args, in.text = args, text; cap(text) > maxScratch {
		in.args, in.text = nil, nil
	}
	return args, nil
}

// appendArgument spells a number with every digit that it needs, where Lua would keep 14.
func appendArgument(text []byte, f float64) []byte {
	switch {
	case f == 0:
		return append(text, '0')
	case math.IsNaN(f):
		return lua.AppendNumber(text, f)
	}
	return number.AppendDouble(text, f)
}

// takeReply empties the scratch writer into a Lua value.
func (in *interpreter) takeReply() lua.Value {
	overflowed := in.replies.Overflowed()
	reply := in.replies.Swap(nil)
	if overflowed || cap(reply) > maxScratch {
		in.replies = resp.Writer{}
	} else {
		in.replies.Swap(reply[:0])
	}
	if overflowed {
		in.fail("The command's reply is larger than client-output-buffer-limit")
	}
	d := decoder{machine: in.machine, rest: reply}
	return d.value()
}
