// Package process looks after this process as the operating system sees it.
package process

import (
	"fmt"
	"os"
)

// Resident returns the bytes of the process that are in physical memory, if the system has /proc.
func Resident() (bytes int64, ok bool) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, false
	}
	var total, resident int64
	_, err = fmt.Sscan(string(statm), &total, &resident)
	return resident * int64(os.Getpagesize()), err == nil
}
