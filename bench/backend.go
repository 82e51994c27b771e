//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

func backendRows() []row {
	return []row{{"Go test server", testServer{}}, {"Process ready", readiness{}}}
}

func backendTargets() []target {
	return []target{
		{name: "Life of a Go test server", figures: []string{"Go test server: time over alicebob's"}, must: atMost(100, "%"), aim: atMost(50, "%")},
		{name: "Memory of a Go test server", figures: []string{"Go test server: resident, each"}, must: atMost(200, "KB")},
		{name: "Process ready", figures: []string{"Process ready"}, must: atMost(10, "ms")},
	}
}

// testServer measures package miniredis beside alicebob/miniredis, by way of interop/startup, which
// has both cores. It must run in the project's folder.
type testServer struct{}

func (testServer) measure(ctx context.Context, h *harness) (_ []*figure, err error) {
	h.stopRunning()
	dir, err := os.MkdirTemp("", "miniredisd-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	program := filepath.Join(dir, "startup")

	both := h.cores
	for i := range both.server {
		both.server[i] |= both.load[i]
	}
	ask := func(line []string, results ...any) error {
		return both.onServerCore(func() error {
			cmd := exec.CommandContext(ctx, line[0], line[1:]...)
			cmd.Stderr = os.Stderr
			output, err := cmd.Output()
			if err == nil {
				_, err = fmt.Sscan(string(output), results...)
			}
			return err
		})
	}
	if err := ask([]string{"go", "build", "-C", "interop", "-o", program, "./startup"}); err != nil {
		return nil, err
	}

	fs := []*figure{
		{part: "start, SET and stop", unit: "µs"}, {part: "alicebob's time", unit: "µs"}, {part: "time over alicebob's", unit: "%"},
		{part: "resident, each", unit: "KB"}, {part: "alicebob's resident", unit: "KB"},
	}
	for range h.rounds {
		var ourTime, theirTime, ourSize, theirSize float64
		err := errors.Join(
			ask([]string{program, "time"}, &ourTime, &theirTime),
			ask([]string{program, "ours"}, &ourSize), ask([]string{program, "theirs"}, &theirSize))
		if err != nil {
			return nil, err
		}
		for i, value := range []float64{ourTime, theirTime, 100 * ourTime / theirTime, ourSize, theirSize} {
			fs[i].add(miniredisd, value)
		}
	}
	return fs, nil
}

// readiness times a process from its launch to its first reply.
type readiness struct{}

func (readiness) measure(ctx context.Context, h *harness) ([]*figure, error) {
	servers, err := h.serversWith(ctx, new(dataset))
	if err != nil {
		return nil, err
	}
	f := &figure{unit: "ms"}
	return []*figure{f}, h.alternate(servers, func(s *server) error {
		s.end()
		began := time.Now()
		if err := s.launch(ctx, h.cores); err != nil {
			return err
		}
		for { // It does not sleep between tries, as the answer is only a few milliseconds.
			_, err := s.ask(encode("PING"))
			if !errors.Is(err, syscall.ECONNREFUSED) || time.Since(began) > patience {
				f.add(s.role, milliseconds(time.Since(began)))
				return err
			}
		}
	})
}
