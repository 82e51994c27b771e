package storage

import (
	"errors"
	"fmt"
	"slices"

	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
)

// A confirmation is the OK of a CONFIG SET that has switched the AOF on. A log is of no use without
// its base, so the OK waits for that. Other clients go on, and their writes are logged from the
// instant of the base: when the OK is sent, the files hold every write that has been acknowledged.
type confirmation struct {
	undo func(c *engine.Ctx) // changes the settings back
	end  func(failure error)
}

// Confirm replies OK once the AOF holds all the data, or is switched off. If it cannot be made, the
// reply is an error, after a call of undo.
func (s *Storage) Confirm(c *engine.Ctx, undo func(c *engine.Ctx)) error {
	switch {
	case !s.awaitsBase(c):
		return c.Reply.OK()
	case c.Nested():
		s.undoTransaction = append(s.undoTransaction, undo)
		return c.Reply.OK() // It is not sent before Transacted has returned.
	}
	end, err := c.Park(0, nil)
	s.confirmations = append(s.confirmations, confirmation{undo, func(failure error) {
		end(func(reply *resp.Writer) error {
			if failure != nil {
				return failure
			}
			return reply.OK()
		})
	}})
	return err
}

// Transacted implements engine.Storage. A transaction cannot wait, and a base that was taken in the
// middle would hold half of it. So one that has switched the AOF on makes the base at its end,
// while every client waits.
func (s *Storage) Transacted(c *engine.Ctx) error {
	if len(s.undoTransaction) == 0 {
		return nil
	}
	var failure error
	for _, undo := range s.undoTransaction {
		s.confirmations = append(s.confirmations, confirmation{undo, func(err error) { failure = err }})
	}
	s.undoTransaction = nil

	switch {
	case !s.awaitsBase(c):
		s.confirm(c, nil)
	case c.Loading():
		s.confirm(c, errors.New("the data is still being loaded"))
	default:
		s.appending.wanted = true
		if _ = c.FinishSnapshot(); s.appending.building() { // Whoever started it is told.
			_ = s.rewriteNow(c) // So are the confirmations.
		}
	}
	if failure != nil {
		return fmt.Errorf("%w; the transaction's other commands have run", failure)
	}
	return nil
}

func (s *Storage) awaitsBase(c *engine.Ctx) bool {
	return c.Engine.Config().AppendOnly && !s.appending.whole
}

// confirm ends the waits if there is nothing more to wait for, or if a rewrite has failed.
func (s *Storage) confirm(c *engine.Ctx, failure error) {
	waiting := s.confirmations
	if len(waiting) == 0 || failure == nil && s.awaitsBase(c) {
		return
	}
	s.confirmations = nil
	if failure != nil {
		failure = cannotSet("appendonly", failure)
		for _, w := range slices.Backward(waiting) {
			w.undo(c)
		}
		if !c.Engine.Config().AppendOnly {
			s.switchOff(c)
		}
	}
	for _, w := range waiting {
		w.end(failure)
	}
}

func cannotSet(setting string, cause error) error {
	return fmt.Errorf("ERR CONFIG SET failed (possibly related to argument '%s') - %w", setting, cause)
}
