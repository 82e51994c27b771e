//go:build linux

package main

import (
	"context"
	"time"
)

// linearity times one command at its full size and at a tenth of it.
type linearity struct {
	size    int
	command func(size int) []string
}

func (l linearity) measure(ctx context.Context, h *harness) ([]*figure, error) {
	servers, err := h.serversWith(ctx, &dataset{})
	if err != nil {
		return nil, err
	}
	small, large := encode(l.command(l.size/10)...), encode(l.command(l.size)...)

	tenth := &figure{part: "a tenth of the size", unit: "ms"}
	full := &figure{part: "full size", unit: "ms"}
	scaling := &figure{part: "full over a tenth", unit: "times"}
	return []*figure{tenth, full, scaling}, h.alternate(servers, func(s *server) error {
		short, err := timeRequest(s, small)
		if err != nil {
			return err
		}
		long, err := timeRequest(s, large)
		tenth.add(s.role, milliseconds(short))
		full.add(s.role, milliseconds(long))
		scaling.add(s.role, long.Seconds()/short.Seconds())
		return err
	})
}

// timeRequest times a request on a new connection, then empties the server, so that no request
// pays for freeing what another stored.
func timeRequest(s *server, request []byte) (time.Duration, error) {
	start := time.Now()
	if _, err := s.ask(request); err != nil {
		return 0, err
	}
	elapsed := time.Since(start)
	_, err := s.ask(encode("FLUSHALL"))
	return elapsed, err
}
