package engine

import (
	"bytes"
	"fmt"
	"strings"
)

// An Error is an error reply: a code such as ERR, a space and a message.
type Error string

func (e Error) Error() string { return string(e) }

// ErrWrongType is the reply to a command used on a key of another type.
const ErrWrongType = Error("WRONGTYPE Operation against a key holding the wrong kind of value")

// withoutERR returns the text of an error, but for the code that says nothing.
func withoutERR(err error) string { return strings.TrimPrefix(err.Error(), "ERR ") }

// maxEcho is how much of a request an error about an unknown command repeats.
const maxEcho = 128

// Shown returns an argument as Redis shows it inside an error: up to its first zero byte.
func Shown(arg []byte) string {
	shown, _, _ := bytes.Cut(arg, []byte{0})
	return string(shown)
}

func shownUpTo(arg []byte, limit int) string { return Shown(arg[:min(len(arg), limit)]) }

// ArityError returns the reply to a call with too few or too many arguments.
func (c *Command) ArityError() error {
	return fmt.Errorf("ERR wrong number of arguments for '%s' command", c.FullName)
}

// unknown returns the reply to a request that names no command.
func (t *Table) unknown(args [][]byte) error {
	if parent := t.Find(args[0]); parent != nil {
		return Error(fmt.Sprintf("ERR unknown subcommand '%s'. Try %s HELP.",
			shownUpTo(args[1], maxEcho), strings.ToUpper(parent.Name)))
	}

	message := fmt.Sprintf("ERR unknown command '%s'", shownUpTo(args[0], maxEcho))
	if len(args) == 1 {
		return Error(message)
	}
	echo := ""
	for rest := args[1:]; len(rest) > 0 && len(echo) < maxEcho; rest = rest[1:] {
		echo += "'" + shownUpTo(rest[0], maxEcho-len(echo)) + "' "
	}
	return Error(message + ", with args beginning with: " + echo)
}
