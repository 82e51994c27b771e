//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// cores are the two processors that the benchmark uses.
type cores struct{ load, server unix.CPUSet }

// claimCores takes the first and last processors that this process may use, so taskset chooses
// them, and moves all its threads to the load's.
func claimCores() (cores, error) {
	var c cores
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return c, fmt.Errorf("listing cores: %w", err)
	}
	var ids []int
	for id := 0; len(ids) < allowed.Count(); id++ {
		if allowed.IsSet(id) {
			ids = append(ids, id)
		}
	}
	if len(ids) < 2 {
		return c, errors.New("two cores are needed: one for the server and one for the load")
	}
	c.load.Set(ids[0])
	c.server.Set(ids[len(ids)-1])

	threads, err := os.ReadDir("/proc/self/task")
	if err != nil {
		return c, err
	}
	for _, thread := range threads {
		id, err := strconv.Atoi(thread.Name())
		if err == nil {
			err = unix.SchedSetaffinity(id, &c.load)
		}
		if err != nil {
			return c, fmt.Errorf("pinning the load: %w", err)
		}
	}
	return c, nil
}

// onServerCore runs f on the server's core. A process that f starts stays there.
func (c *cores) onServerCore(f func() error) error {
	if err := unix.SchedSetaffinity(0, &c.server); err != nil {
		return fmt.Errorf("moving to the server's core: %w", err)
	}
	return errors.Join(f(), unix.SchedSetaffinity(0, &c.load))
}
