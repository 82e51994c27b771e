//go:build unix

package process

import (
	"math"
	"syscall"
)

// DescriptorLimit returns how many files and sockets the process may have open. Go's runtime has
// already raised the soft limit as far as the hard one lets it.
func DescriptorLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt
	}
	return int(min(limit.Cur, math.MaxInt))
}
