//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

func libraryRows() []row { return []row{{"BullMQ jobs", bullMQ{}}} }

// bullMQ counts empty jobs that one Node process adds and does in a second. That process has the
// load's core. The server's part is two long scripts a job.
type bullMQ struct{}

func (bullMQ) measure(ctx context.Context, h *harness) ([]*figure, error) {
	if _, err := exec.LookPath("node"); err != nil {
		fmt.Fprintln(os.Stderr, "bench: BullMQ is left out:", err)
		return nil, nil
	}
	if _, err := outputOf(ctx, "make", "-C", "interop", "node"); err != nil {
		return nil, err
	}
	servers, err := h.serversWith(ctx, &dataset{})
	if err != nil {
		return nil, err
	}
	jobs := &figure{unit: "k/s", higherIsBetter: true}
	return []*figure{jobs}, h.alternate(servers, func(s *server) error {
		output, err := outputOf(ctx, "node", "interop/node/bullmq-rate.js", strconv.Itoa(s.port), "1")
		if err != nil {
			return err
		}
		rate, err := strconv.ParseFloat(output, 64)
		jobs.add(s.role, rate/1000)
		return err
	})
}

// outputOf runs a program and returns what it printed. Its complaints go to our standard error.
func outputOf(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w", cmd, err)
	}
	return strings.TrimSpace(string(output)), nil
}
