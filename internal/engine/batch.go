package engine

import (
	"slices"

	"miniredisd/internal/resp"
)

const (
	// batchSize is enough requests to spread the cost of the lock and the clock, and to fill
	// a round of prefetching.
	batchSize = 64

	// ReplyQuota is how much output ends a batch early, so that a client who asks for large
	// values takes its turn with the others.
	ReplyQuota = 256 << 10

	// Scratch slices that one huge request has grown past this many elements are let go.
	maxScratch = 16 << 10
)

// A Batch is a run of parsed requests from one client. Its arguments are slices of the input.
// The zero Batch is ready to use, and reusing one allocates nothing.
type Batch struct {
	requests []request
	args     [][]byte // of all the requests, end to end

	// The keys of all the requests, in order: and their hashes.
	keys   []batchKey
	hashes []uint64

	broken error // what is wrong with the input after the last request
}

// A batchKey is where a key is in the batch's arguments, and where the member is that its command
// looks for in it, or zero.
type batchKey struct{ at, member int32 }

func (b *Batch) member(key int) []byte {
	if at := b.keys[key].member; at != 0 {
		return b.args[at]
	}
	return nil
}

// A request's parts start where those of the one before it end.
type request struct {
	command                    *Command // nil if it is unknown or has the wrong arity
	inputEnd, argsEnd, keysEnd int
}

// Parse fills the batch from the start of a client's input, and reports whether there is
// anything to run. It does not take the engine's lock.
func (b *Batch) Parse(client *Client, input []byte) bool {
	e := client.engine
	maxBulk := e.Config().ProtoMaxBulkLen
	if max(cap(b.args), cap(b.keys)) > maxScratch {
		*b = Batch{}
	}
	b.requests, b.args, b.keys, b.hashes = b.requests[:0], b.args[:0], b.keys[:0], b.hashes[:0]

	most := batchSize
	if client.anonymous.Load() {
		if b.broken = resp.CheckSmall(input); b.broken != nil {
			return true
		}
		most = 1 // It may be AUTH, which lifts the limit for the next.
	}

	var command *Command
	for at := 0; len(b.requests) < most; {
		start := len(b.args)
		var size int
		if b.args, size, b.broken = client.parser.Next(b.args, input[at:], maxBulk); size == 0 {
			break
		}
		at += size
		if command = e.Commands.match(b.args[start:], command); command != nil {
			b.hashKeys(e, command, start)
		}
		b.requests = append(b.requests, request{command, at, len(b.args), len(b.keys)})
	}
	return len(b.requests) > 0 || b.broken != nil
}

func (b *Batch) hashKeys(e *Engine, command *Command, start int) {
	args := b.args[start:]
	if len(args) > maxScratch {
		b.keys, b.hashes = slices.Grow(b.keys, len(args)), slices.Grow(b.hashes, len(args))
	}
	var member int32
	if command.Member != 0 && command.Member < len(args) {
		member = int32(start + command.Member)
	}
	for i := range command.Keys {
		run := &command.Keys[i]
		for at, last := run.Locate(args); at <= last; at += run.Step {
			b.keys = append(b.keys, batchKey{int32(start + at), member})
			b.hashes = append(b.hashes, e.hasher.Sum(args[at]))
		}
	}
}

// Release drops the batch's references to input, which would keep a large buffer from being freed.
func (b *Batch) Release() { b.args = nil }
