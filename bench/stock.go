//go:build linux

package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

// stock runs Redis's own redis-benchmark, with all its default tests. Any warning fails the run.
type stock struct{}

func (stock) measure(ctx context.Context, h *harness) ([]*figure, error) {
	if h.benchmark == "" {
		return nil, nil
	}
	servers, err := h.serversWith(ctx, &dataset{})
	if err != nil {
		return nil, err
	}
	var tests []*figure
	err = h.alternate(servers, func(s *server) error {
		records, err := runStock(ctx, h.benchmark, s)
		for i, record := range records {
			if i == len(tests) {
				tests = append(tests, &figure{part: record[0], unit: "k/s", higherIsBetter: true})
			}
			rate, err := strconv.ParseFloat(record[1], 64)
			if err != nil {
				return err
			}
			tests[i].add(s.role, rate/1000)
		}
		return err
	})
	return tests, err
}

// runStock returns a record for each test: its name, its requests a second, and more.
func runStock(ctx context.Context, path string, s *server) ([][]string, error) {
	var warnings strings.Builder
	cmd := exec.CommandContext(ctx, path, "-p", strconv.Itoa(s.port), "-P", "64", "-r", "1000000", "--csv")
	cmd.Stderr = &warnings
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("redis-benchmark: %w: %s", err, &warnings)
	}
	records, err := csv.NewReader(strings.NewReader(string(output))).ReadAll()
	if err != nil || len(records) < 2 || warnings.Len() > 0 {
		return nil, fmt.Errorf("redis-benchmark printed %q and warned %q", output, &warnings)
	}
	_, err = s.ask(encode("FLUSHALL", "SYNC"))
	return records[1:], err
}
