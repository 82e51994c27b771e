//go:build linux

package main

import (
	"context"
	"time"
)

// residentGrowth returns how many bytes the resident set of a fresh server gains through load.
func residentGrowth(s *server, load func() error) (float64, error) {
	before, err := s.settledResident(200 * time.Millisecond)
	if err != nil {
		return 0, err
	}
	if err := load(); err != nil {
		return 0, err
	}
	after, err := s.settledResident(time.Second)
	return after - before, err
}

// memory measures resident bytes for each item that a set-up creates.
type memory struct {
	setup []string
	items int
}

func (m memory) measure(ctx context.Context, h *harness) ([]*figure, error) {
	size := &figure{unit: "B"}
	return []*figure{size}, h.eachAlone(ctx, func(s *server) error {
		growth, err := residentGrowth(s, func() error { return fill(s, m.setup) })
		size.add(s.role, growth/float64(m.items))
		return err
	})
}

// idle measures what connections cost once each has run a command and fallen silent.
type idle struct {
	connections int
	watch       time.Duration
}

func (i idle) measure(ctx context.Context, h *harness) ([]*figure, error) {
	size := &figure{part: "resident, each", unit: "B"}
	processor := &figure{part: "share of a core", unit: "%"}
	return []*figure{size, processor}, h.eachAlone(ctx, func(s *server) error {
		var clients []client
		defer func() {
			for _, c := range clients {
				c.close()
			}
		}()
		growth, err := residentGrowth(s, func() error {
			for range i.connections {
				c, err := s.dial()
				if err != nil {
					return err
				}
				clients = append(clients, c)
				if _, err := c.do(encode("SET", "key", "value")); err != nil {
					return err
				}
			}
			share, err := processorShare(ctx, s, i.watch)
			processor.add(s.role, 100*share)
			return err
		})
		size.add(s.role, growth/float64(i.connections))
		return err
	})
}

// processorShare returns how much of its core a server uses over the coming period.
func processorShare(ctx context.Context, s *server, period time.Duration) (float64, error) {
	before, err := s.processorTime()
	if err != nil {
		return 0, err
	}
	select {
	case <-ctx.Done():
		return 0, ctx.Err()
	case <-time.After(period):
	}
	after, err := s.processorTime()
	return (after - before).Seconds() / period.Seconds(), err
}
