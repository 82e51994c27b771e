package spec

// Keys locates all the keys among a command's arguments, where the command's name is argument 0.
type Keys []KeyRun

// A KeyRun locates evenly spaced keys that a command treats alike.
type KeyRun struct {
	Flags KeyFlags
	First int
	// Last is the last key's distance from the first or, if negative, from the end of the
	// arguments: -1 is the last argument.
	Last int
	Step int

	// Narrow gives the flags of one call, for a run with VariableFlags.
	Narrow func(args [][]byte) KeyFlags
}

// Key describes one key.
func Key(index int, flags KeyFlags) Keys { return KeyRange(index, 0, 1, flags) }

// KeyRange describes a run of keys. See KeyRun for the meaning of last.
func KeyRange(first, last, step int, flags KeyFlags) Keys {
	return Keys{{Flags: flags, First: first, Last: last, Step: step}}
}

// And describes the keys of both.
func (k Keys) And(more Keys) Keys { return append(k[:len(k):len(k)], more...) }

// Narrowing marks a single run as having flags that depend on the arguments.
func (k Keys) Narrowing(narrow func(args [][]byte) KeyFlags) Keys {
	run := k[0]
	run.Flags |= VariableFlags
	run.Narrow = narrow
	return Keys{run}
}

// Locate returns the indexes of the run's first and last keys in a call with a valid arity.
func (r *KeyRun) Locate(args [][]byte) (first, last int) {
	if r.Last < 0 {
		return r.First, len(args) + r.Last
	}
	return r.First, r.First + r.Last
}

// FlagsFor returns what one call does with the run's keys.
func (r *KeyRun) FlagsFor(args [][]byte) KeyFlags {
	if r.Narrow != nil {
		return r.Narrow(args)
	}
	return r.Flags
}

// Span sums the keys up as the one range that COMMAND INFO gave before Redis 7, and that many
// clients still route by. A negative last counts from the end.
func (k Keys) Span() (first, last, step int) {
	for i, run := range k {
		if i == 0 {
			first, step = run.First, run.Step
		}
		if last = run.Last; last >= 0 {
			last += run.First
		}
	}
	return first, last, step
}
