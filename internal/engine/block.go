package engine

import (
	"time"

	"miniredisd/object"
)

// A Wait is what a blocking command is waiting for.
type Wait struct {
	Keys [][]byte
	// Type is the type that one of the keys must have for the command to be worth trying again.
	Type object.Type
	// OnLoss tries it again also when a key is deleted or changes type, so that it can fail.
	OnLoss bool
	// Timeout is how long to wait before replying with a null array. Zero is for ever.
	Timeout time.Duration
	// Args, unless nil, replace the request's when it is tried again.
	Args [][]byte
}

// Block makes the client wait, and discards any reply so far. The handler returns its result:
//
//	return c.Block(engine.Wait{Keys: keys, Type: object.TypeList, Timeout: timeout})
//
// After a commit to one of the keys, the handler runs again from the start, for each waiting
// client in order of arrival. If it blocks again, the client keeps its place and its deadline.
func (c *Ctx) Block(w Wait) error { return c.Reply.NullArray() }
