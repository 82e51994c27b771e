//go:build linux

package main

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// resident returns the size of the server's resident set in bytes.
func (s *server) resident() (float64, error) { return rollupSize(strconv.Itoa(s.pid), "Rss") }

// proportional returns the bytes that the server and its children hold, counting once each page
// that they share.
func (s *server) proportional() (float64, error) {
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", s.pid))
	if err != nil {
		return 0, err
	}
	// The parent is read first: its share grows as a child exits, which must not count twice.
	total, err := rollupSize(strconv.Itoa(s.pid), "Pss")
	for child := range strings.FieldsSeq(string(children)) {
		size, _ := rollupSize(child, "Pss") // One that has exited holds nothing.
		total += size
	}
	return total, err
}

// rollupSize returns a size from a process's smaps_rollup, which counts pages, where status and
// statm give an estimate.
func rollupSize(pid, name string) (float64, error) { return procSize(pid, "smaps_rollup", name) }

// procSize returns a size, in bytes, from one of a process's files.
func procSize(pid, file, name string) (float64, error) {
	text, err := os.ReadFile("/proc/" + pid + "/" + file)
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), "\n"+name+":")
	var kilobytes float64
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return 0, fmt.Errorf("reading %s in %s: %w", name, file, err)
	}
	return kilobytes * 1024, nil
}

// settledResident returns the resident size once it has kept within 0.2% for quiet, so that a
// server has the time to finish growing its tables and to release the old ones.
func (s *server) settledResident(quiet time.Duration) (float64, error) {
	var level float64
	start := time.Now()
	for since := start; time.Since(start) < patience; time.Sleep(50 * time.Millisecond) {
		size, err := s.resident()
		switch {
		case err != nil:
			return 0, err
		case math.Abs(size-level) > level/500:
			level, since = size, time.Now()
		case time.Since(since) >= quiet:
			return size, nil
		}
	}
	return 0, fmt.Errorf("resident memory did not settle in %v", patience)
}

// processorTime returns the time that all the server's threads have run for. A thread that is
// running on another core is counted only up to its last scheduler tick.
func (s *server) processorTime() (time.Duration, error) {
	clock := int32(^s.pid<<3 | 2) // as clock_getcpuclockid(3) builds it
	var t unix.Timespec
	err := unix.ClockGettime(clock, &t)
	return time.Duration(t.Nano()), os.NewSyscallError("clock_gettime", err)
}
