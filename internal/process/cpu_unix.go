//go:build unix

package process

import (
	"syscall"
	"time"
)

// CPUTime returns the processor time spent in the program and in the kernel on its behalf.
func CPUTime() (user, system time.Duration, ok bool) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano()), err == nil
}
