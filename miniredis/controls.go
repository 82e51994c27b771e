package miniredis

import (
	"errors"
	"strconv"
	"time"
)

// These run the TESTING commands, which a connection may send too.

func (m *Miniredis) control(words ...string) error {
	return m.DB(0).do(append([]string{"TESTING"}, words...)...).err
}

// Seed restarts the random choices of SPOP, RANDOMKEY and the like. They, and the order of scans,
// repeat from run to run without it too.
func (m *Miniredis) Seed(seed int) { _ = m.control("SEED", strconv.Itoa(seed)) } // It takes any integer.

// Checkpoint keeps a copy of every database under a name, in place of any that has it.
func (m *Miniredis) Checkpoint(name string) error { return m.control("CHECKPOINT", name) }

// Rollback puts the data back as it was at a checkpoint, which can be used again.
func (m *Miniredis) Rollback(name string) error { return m.control("ROLLBACK", name) }

// ForgetCheckpoint frees a checkpoint.
func (m *Miniredis) ForgetCheckpoint(name string) error { return m.control("FORGET", name) }

// A Fault is something that goes wrong with requests. It has exactly one of Error, Delay and Drop.
type Fault struct {
	Error string        // Reply with this, such as "LOADING wait", and do not run the command.
	Delay time.Duration // Run the command this much later. Other connections go on.
	Drop  bool          // Run the command, then hang up without replying.

	Command string // Only for this command, such as "set" or "config|set".
	Key     string // Only for requests with a key that matches this pattern.
	Times   int    // Only so many times.
}

// AddFault makes requests from connections go wrong.
func (m *Miniredis) AddFault(f Fault) error {
	words, given := []string{"FAULT"}, 0
	add := func(present bool, option ...string) {
		if present {
			words, given = append(words, option...), given+1
		}
	}
	add(f.Error != "", "ERROR", f.Error)
	add(f.Delay > 0, "DELAY", millis(f.Delay))
	add(f.Drop, "DROP")
	if given != 1 {
		return errors.New("miniredis: a fault needs exactly one of Error, a positive Delay and Drop")
	}
	add(f.Command != "", "COMMAND", f.Command)
	add(f.Key != "", "KEY", f.Key)
	add(f.Times != 0, "TIMES", strconv.Itoa(f.Times))
	return m.control(words...)
}

// ClearFaults removes every fault.
func (m *Miniredis) ClearFaults() { _ = m.control("FAULT", "CLEAR") } // It cannot fail.
