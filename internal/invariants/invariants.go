// Package invariants switches on the checks that are too slow for production.
//
// Under the build tag of the same name, structures verify themselves after each change, and
// memory that must no longer be read is overwritten, so that a dangling slice gives a wrong
// answer at once and not only when its block happens to be reused.
package invariants

// Poison overwrites b when the checks are on.
func Poison(b []byte) {
	if !Enabled || len(b) == 0 {
		return
	}
	b[0] = 0xdb
	for done := 1; done < len(b); done *= 2 {
		copy(b[done:], b[:done])
	}
}

// Due reports whether a structure of the given size should verify itself after a change.
// Small ones always do. Large ones do at each power of two, which keeps filling them linear.
func Due(size int) bool {
	return Enabled && (size <= 128 || size&(size-1) == 0)
}

// Must panics with the result of a check that failed.
func Must(err error) {
	if err != nil {
		panic("invariant broken: " + err.Error())
	}
}
