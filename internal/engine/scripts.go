package engine

import "strings"

// Scripts is what the commands for scripts and functions keep between calls.
type Scripts interface {
	// Libraries returns the source of each library of functions. They are saved with the data.
	Libraries() []string
}

// Libraries returns the source of each library of functions.
func (c *Ctx) Libraries() []string {
	if c.Engine.Scripts == nil {
		return nil
	}
	return c.Engine.Scripts.Libraries()
}

// CommitLibraries has the running command counted and recorded as a write.
func (c *Ctx) CommitLibraries() { c.changed(1) }

// InScript reports whether a script has called the running command.
func (c *Ctx) InScript() bool { return c.Nested() && c.Reply != &c.Client.reply }

// CallUnrecorded is Call for a command that the journal is not to be told of. It is still told of
// what expires, or it would apply later commands to keys that had gone.
func (c *Ctx) CallUnrecorded(command *Command, args [][]byte) error {
	c.group.unrecorded = true
	defer func() { c.group.unrecorded = false }()
	return c.Call(command, args)
}

// CountError counts an error reply whose text a script may have chosen. What does not start with
// a short word counts as ERR, and so that the table stays small, so does any new word once it is full.
func (s *Stats) CountError(text string) {
	const longestCode, mostCodes = 31, 128
	code, _, spaced := strings.Cut(text, " ")
	odd := strings.ContainsFunc(code, func(r rune) bool { return r <= ' ' || r > '~' || r == ':' || r == '#' })
	if !spaced || odd || len(code) > longestCode || s.Errors[code] == 0 && len(s.Errors) >= mostCodes {
		code = "ERR"
	}
	s.failed(Error(code))
}
