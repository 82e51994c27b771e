//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"
)

// warmUp is an untimed round, in which connections are accepted and buffers grow.
const warmUp = 50 * time.Millisecond

// throughput measures requests a second.
type throughput struct {
	data        *dataset
	requests    []string // templates, taken in turn; the pipeline is a multiple of their number
	connections int
	pipeline    int
	allowMisses bool
	// prepare, if not nil, adds to each server's load what the null server could not answer.
	prepare func(g *generator, s *server) error
}

func (t throughput) measure(ctx context.Context, h *harness) ([]*figure, error) {
	b, err := newBatch(t.requests, t.pipeline)
	if err != nil {
		return nil, err
	}
	servers, err := h.serversWith(ctx, t.data)
	if err != nil {
		return nil, err
	}
	if h.profile > 0 {
		fmt.Fprintf(os.Stderr, "miniredisd is process %d, under load for %v\n", servers[0].pid, h.profile)
	} else if t.prepare == nil {
		limit, err := t.startNull(ctx, h, servers, b)
		if err != nil {
			return nil, err
		}
		defer limit.stop()
		servers = append(slices.Clone(servers), limit)
	}

	var generators [roleCount]*generator
	for _, s := range servers {
		g, err := newGenerator(s.port, t.connections, t.allowMisses)
		if err != nil {
			return nil, s.blame(err)
		}
		defer g.close()
		generators[s.role] = g
		if t.prepare != nil {
			if err := t.prepare(g, s); err != nil {
				return nil, s.blame(err)
			}
		}
		if _, err := g.runFor(b, warmUp); err != nil {
			return nil, s.blame(err)
		}
	}

	rate := &figure{unit: "k/s", higherIsBetter: true}
	err = h.alternate(servers, func(s *server) error {
		round, err := generators[s.role].runFor(b, h.round)
		rate.add(s.role, float64(round.replies)/round.elapsed.Seconds()/1000)
		rate.busy[s.role] = append(rate.busy[s.role], 1-round.idle.Seconds()/round.elapsed.Seconds())
		return err
	})
	return []*figure{rate}, err
}

// startNull starts a null server that repeats a real server's reply to each template.
// It sends the samples to every server, so that they go on holding the same data.
func (t throughput) startNull(ctx context.Context, h *harness, servers []*server, b *batch) (*server, error) {
	b.shuffle()
	var replies []byte
	for _, s := range servers {
		var err error
		if replies, err = t.sample(s, b); err != nil {
			return nil, s.blame(err)
		}
	}
	return startNullServer(ctx, replies, true, h.cores)
}

// sample returns the replies to one of each template, sent on one connection as a transaction needs.
func (t throughput) sample(s *server, b *batch) (replies []byte, err error) {
	c, err := s.dial()
	if err != nil {
		return nil, err
	}
	defer c.close()
	start := 0
	for _, end := range b.ends[:len(t.requests)] {
		reply, err := c.do(b.bytes[start:end])
		if err != nil {
			return nil, err
		}
		replies, start = append(replies, reply.Raw...), end
	}
	return replies, nil
}
