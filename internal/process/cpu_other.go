//go:build !unix

package process

import "time"

// CPUTime reports that this system does not have getrusage.
func CPUTime() (user, system time.Duration, ok bool) { return 0, 0, false }
