package script

import (
	"context"
	"log/slog"
	"strconv"
	"strings"

	"miniredisd/internal/config"
	"miniredisd/internal/lua"
	"miniredisd/internal/version"
)

// Where redis.set_repl has a program's writes sent.
const (
	toAOF = 1 << iota
	toReplicas
)

// logLevels returns the levels by the numbers that redis.log takes.
func logLevels() []config.LogLevel {
	return []config.LogLevel{config.LogDebug, config.LogVerbose, config.LogNotice, config.LogWarning}
}

// redisTable returns the table that running programs know as redis.
func (in *interpreter) redisTable() *lua.Table {
	functions := map[string]lua.GoFunction{
		"call": in.redisCall, "pcall": in.redisPCall, "acl_check_cmd": in.checkCommand,
		"error_reply": errorReply, "status_reply": statusReply, "sha1hex": in.sha1Hex,
		"setresp": in.setRESP, "set_repl": in.setRepl,
	}
	if in.kind == Script {
		// Effects are all that is ever recorded, and there is never a debugger.
		functions["replicate_commands"] = func(m *lua.Machine) int { return m.Return(lua.True) }
		functions["breakpoint"] = func(m *lua.Machine) int { return m.Return(lua.False) }
		functions["debug"] = func(*lua.Machine) int { return 0 }
	}
	t := in.newRedisTable(functions)
	t.SetString("REPL_NONE", lua.Number(0))
	t.SetString("REPL_AOF", lua.Number(toAOF))
	t.SetString("REPL_SLAVE", lua.Number(toReplicas))
	t.SetString("REPL_REPLICA", lua.Number(toReplicas))
	t.SetString("REPL_ALL", lua.Number(toAOF|toReplicas))
	return t
}

// newRedisTable returns a table of some functions, and of what loading libraries may use too.
func (in *interpreter) newRedisTable(functions map[string]lua.GoFunction) *lua.Table {
	functions["log"] = in.log
	t := in.machine.NewLibrary(functions)
	for i, level := range logLevels() {
		t.SetString("LOG_"+strings.ToUpper(string(level)), lua.Number(i))
	}
	packed := 0
	for part := range strings.SplitSeq(version.Redis, ".") {
		n, _ := strconv.Atoi(part) // It is three numbers.
		packed = packed<<8 | n
	}
	t.SetString("REDIS_VERSION", lua.String(version.Redis))
	t.SetString("REDIS_VERSION_NUM", lua.Number(packed))
	return t
}

// running returns the run, or raises an error if a library is loading instead.
func (in *interpreter) running() *run {
	if in.run.ctx == nil {
		in.fail("redis.call/pcall can only be called inside a script invocation")
	}
	return &in.run
}

// checkCommand is redis.acl_check_cmd.
func (in *interpreter) checkCommand(m *lua.Machine) int {
	args, err := in.request()
	if err != nil {
		m.Raise(errorTable(err.Error()))
	}
	c := in.running().ctx
	command, fits := c.Engine.Commands.Match(args, nil)
	switch {
	case command == nil:
		in.fail("Invalid command passed to redis.acl_check_cmd()")
	case !fits:
		in.fail("Wrong number of args for redis.acl_check_cmd()")
	}
	return m.Return(lua.Bool(c.MayRun(command, args)))
}

const errNotOneString = "ERR wrong number or type of arguments"

func errorReply(m *lua.Machine) int {
	text, ok := m.Arg(1).(lua.String)
	if !ok || m.NArgs() != 1 {
		text = errNotOneString
	}
	m.Charge(tableSize + len(text))
	return m.Return(errorTable(strings.TrimPrefix(beforeZero(string(text)), "-")))
}

func statusReply(m *lua.Machine) int {
	m.Charge(tableSize)
	if _, ok := m.Arg(1).(lua.String); !ok || m.NArgs() != 1 {
		return m.Return(errorTable(errNotOneString))
	}
	return m.Return(wrap(okField, m.Arg(1)))
}

func (in *interpreter) sha1Hex(m *lua.Machine) int {
	if m.NArgs() != 1 {
		in.fail("wrong number of arguments")
	}
	text, _ := lua.ToString(m.Arg(1)) // Anything else counts as empty.
	m.Charge(NameLength + len(text))
	return m.Return(lua.String(digest(text)))
}

// onlyInteger returns the one argument of a function, where what is no number counts as 0.
func (in *interpreter) onlyInteger(function string) int64 {
	if in.machine.NArgs() != 1 {
		in.fail("redis." + function + "() requires one argument.")
	}
	f, _ := lua.ToNumber(in.machine.Arg(1))
	return lua.Truncate(f)
}

func (in *interpreter) setRESP(*lua.Machine) int {
	protocol := in.onlyInteger("setresp")
	if protocol != 2 && protocol != 3 {
		in.fail("RESP version must be 2 or 3.")
	}
	in.running().resp3 = protocol == 3
	return 0
}

func (in *interpreter) setRepl(*lua.Machine) int {
	targets := in.onlyInteger("set_repl")
	if targets&^(toAOF|toReplicas) != 0 {
		in.fail("Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.")
	}
	in.running().unrecorded = targets&toAOF == 0
	return 0
}

func (in *interpreter) log(m *lua.Machine) int {
	f, isNumber := lua.ToNumber(m.Arg(1))
	level, levels := lua.Truncate(f), logLevels()
	switch {
	case m.NArgs() < 2:
		in.fail("redis.log() requires two arguments or more.")
	case !isNumber:
		in.fail("First argument must be a number (log level).")
	case level < 0 || level >= int64(len(levels)):
		in.fail("Invalid log level.")
	}
	words, size := []string(nil), 0
	for i := 2; i <= m.NArgs(); i++ {
		if word, ok := lua.ToString(m.Arg(i)); ok {
			words, size = append(words, word), size+len(word)
		}
	}
	m.Charge(size)
	m.Step(stepsPerCall)
	// As an attribute the text is quoted, so it cannot pass for a line of the server's own.
	in.logger().Log(context.Background(), levels[level].Level(), "A script says", "text", strings.Join(words, " "))
	return 0
}

func (in *interpreter) logger() *slog.Logger {
	if in.loading != nil {
		return in.loading.Logger
	}
	return in.run.ctx.Engine.Logger
}
