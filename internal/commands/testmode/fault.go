package testmode

import (
	"bytes"
	"fmt"
	"strings"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
)

// maxFaults bounds the list that every request is compared with.
const maxFaults = 1000

func fault(c *engine.Ctx, test *engine.TestMode) error {
	if c.Argc() == 3 && engine.Is(c.Arg(2), "clear") {
		c.ClearFaults()
		return c.Reply.OK()
	}
	f, err := parseFault(c.Engine.Commands, c.Args(2))
	if err != nil {
		return err
	}
	if test.Faults() == maxFaults {
		return fmt.Errorf("ERR there are %d faults already: remove them with TESTING FAULT CLEAR", maxFaults)
	}
	test.AddFault(f)
	return c.Reply.OK()
}

func parseFault(commands *engine.Table, options args.Options) (f *engine.Fault, err error) {
	f = new(engine.Fault)
	switch {
	case options.Keyword("error", 1):
		if f.Error = engine.Error(options.Next()); strings.TrimSpace(f.Error.Error()) == "" {
			err = engine.Error("ERR the message is empty")
		}
	case options.Keyword("delay", 1):
		f.Delay, err = parseSpan(options.Next())
	case options.Flag("drop"):
		f.Drop = true
	default:
		err = args.ErrSyntax
	}
	for err == nil && options.More() {
		switch {
		case f.Command == nil && options.Keyword("command", 1):
			f.Command, err = findCommand(commands, options.Next())
		case f.Key == nil && options.Keyword("key", 1):
			f.Key = append([]byte{}, options.Next()...)
		case f.Times == 0 && options.Keyword("times", 1):
			f.Times, err = args.AtLeast(options.Next(), 1, "ERR TIMES must be a whole number, 1 or more")
		default:
			err = args.ErrSyntax
		}
	}
	return f, err
}

// findCommand takes a name such as get, config or config|set. A misspelt one is an error, since a
// fault that never strikes would let a test pass.
func findCommand(commands *engine.Table, name []byte) (*engine.Command, error) {
	parent, sub, isSub := bytes.Cut(name, []byte("|"))
	command := commands.Find(parent)
	if command != nil && command.Name == "testing" {
		return nil, engine.Error("ERR TESTING cannot be given a fault")
	}
	if command != nil && isSub {
		command = command.Subcommand(sub)
	}
	if command == nil {
		return nil, fmt.Errorf("ERR unknown command '%.128s'", engine.Shown(name))
	}
	return command, nil
}
