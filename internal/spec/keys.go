package spec

import (
	"bytes"

	"miniredisd/internal/number"
)

// Keys locates all the keys among a command's arguments, where the command's name is argument 0.
type Keys []KeyRun

// A KeyRun locates evenly spaced keys that a command treats alike.
type KeyRun struct {
	Flags KeyFlags

	// The run starts at argument First or, if there is a Keyword, just after it is found from
	// First on.
	First   int
	Keyword string
	// Options, if not nil, are those that the keyword is one of. The search then reads them as the
	// handler does, so that no request can have one key checked and another used.
	Options *Options

	// If Counted, the run starts with the number of keys. Otherwise Last is the last key's
	// distance from the first or, if negative, from the end of the arguments: -1 is the last
	// argument. With a Share of 2, only the first half of those are keys.
	Counted           bool
	Last, Step, Share int

	// Search replaces all of the above for a key that only the command's own logic can find. It
	// returns the key's index, or 0.
	Search func(args [][]byte) int

	// Narrow gives the flags of one call, for a run with VariableFlags.
	Narrow func(args [][]byte) KeyFlags
}

// Options are a command's keywords from an argument on. Of one that repeats, the last counts.
type Options struct {
	First        int
	WithOperands []Option
}

// An Option is a keyword and the number of arguments that belong to it.
type Option struct {
	Keyword  string
	Operands int
}

// Key describes one key.
func Key(index int, flags KeyFlags) Keys { return KeyRange(index, 0, 1, flags) }

// KeyRange describes a run of keys. See KeyRun for the meaning of last.
func KeyRange(first, last, step int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, First: first, Last: last, Step: step}}
}

// CountedKeys describes keys that follow the argument at an index, which says how many they are.
func CountedKeys(index int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, First: index, Counted: true, Step: 1}}
}

// KeyAfter describes a key that follows a keyword, which is looked for from an index on.
func KeyAfter(keyword string, from int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, First: from, Keyword: keyword, Step: 1}}
}

// KeysAfter describes keys that are the first half of the arguments after a keyword.
func KeysAfter(keyword string, from int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, First: from, Keyword: keyword, Last: -1, Step: 1, Share: 2}}
}

// SearchedKey describes a key that a function finds.
func SearchedKey(search func(args [][]byte) int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, Search: search, Step: 1}}
}

// And describes the keys of both.
func (k Keys) And(more Keys) Keys { return append(k[:len(k):len(k)], more...) }

// Among marks the keyword of a single run as one of some options.
func (k Keys) Among(options Options) Keys {
	run := k[0]
	run.Options = &options
	return Keys{run}
}

// Narrowing marks a single run as having flags that depend on the arguments.
func (k Keys) Narrowing(narrow func(args [][]byte) KeyFlags) Keys {
	run := k[0]
	run.Flags |= VariableFlags
	run.Narrow = narrow
	return Keys{run}
}

// Movable reports whether the run's place depends on the other arguments.
func (r *KeyRun) Movable() bool { return r.Counted || r.Keyword != "" || r.Search != nil }

// Locate returns the indexes of the run's first and last keys in a call with a valid arity. If
// it has none, or they cannot be told, last is less than first.
func (r *KeyRun) Locate(args [][]byte) (first, last int) {
	if r.Movable() {
		return r.locateMovable(args)
	}
	return r.First, r.lastFrom(r.First, len(args))
}

func (r *KeyRun) lastFrom(first, argc int) int {
	if r.Last < 0 {
		return argc + r.Last
	}
	return first + r.Last
}

func (r *KeyRun) locateMovable(args [][]byte) (first, last int) {
	switch first = r.First; {
	case r.Search != nil:
		if at := r.Search(args); at > 0 {
			return at, at
		}
	case r.Counted:
		if n, ok := number.ParseInt(args[first]); ok && n >= 0 && n < int64(len(args)-first) {
			return first + 1, first + int(n)
		}
	default:
		if at := r.findKeyword(args); at > 0 {
			return at + 1, at + (r.lastFrom(at+1, len(args))-at)/max(r.Share, 1)
		}
	}
	return 1, 0
}

// findKeyword returns the index of the keyword, or 0.
func (r *KeyRun) findKeyword(args [][]byte) (found int) {
	options := Options{First: r.First}
	if r.Options != nil {
		options = *r.Options
	}
	for at := options.First; at < len(args)-1; at++ {
		word := args[at]
		if isKeyword(word, r.Keyword) {
			if found = at; r.Last < 0 { // Its keys take the rest.
				break
			}
		}
		for _, option := range options.WithOperands {
			if isKeyword(word, option.Keyword) {
				at += option.Operands
			}
		}
	}
	return found
}

func isKeyword(arg []byte, keyword string) bool {
	return len(arg) == len(keyword) && bytes.EqualFold(arg, []byte(keyword))
}

// FlagsFor returns what one call does with the run's keys.
func (r *KeyRun) FlagsFor(args [][]byte) KeyFlags {
	if r.Narrow != nil {
		return r.Narrow(args)
	}
	return r.Flags
}

// Span sums up the keys that are not movable as the one range that COMMAND INFO gave before
// Redis 7, and that many clients still route by. A negative last counts from the end.
func (k Keys) Span() (first, last, step int) {
	for _, run := range k {
		if run.Movable() {
			continue
		}
		if first == 0 {
			first, step = run.First, run.Step
		}
		last = run.lastFrom(run.First, 0)
	}
	return first, last, step
}
