package engine

import "miniredisd/internal/config"

// ErrOutOfMemory is the reply to a command that may need memory when no more can be freed.
const ErrOutOfMemory = Error("OOM command not allowed when used memory > 'maxmemory'.")

type evicting struct{}

// configureEviction acts on new settings, under the lock. At the start, before is nil.
func (*Engine) configureEviction(_ *config.Config) {}

// limitsMemory reports whether makeRoom has anything to do.
func (*Engine) limitsMemory() bool { return false }

// makeRoom runs before each request, never inside a script or transaction. It reports whether the
// data is within the limit.
func (*Ctx) makeRoom() (fits bool) { return true }
