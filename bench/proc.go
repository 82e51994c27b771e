//go:build linux

package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// resident returns the size of the server's resident set in bytes. It comes from smaps_rollup,
// which counts pages, where status and statm give an estimate.
func (s *server) resident() (float64, error) {
	rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", s.pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(rollup), "\nRss:")
	var kilobytes float64
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return 0, fmt.Errorf("reading Rss in smaps_rollup: %w", err)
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
