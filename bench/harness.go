//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"time"
)

// A role is a server's column in the report.
type role int

const (
	miniredisd role = iota
	redis
	valkey
	null
	roleCount
)

func (r role) String() string {
	return [roleCount]string{"miniredisd", "Redis", "Valkey", "null server"}[r]
}

// A row is an experiment with the name that -run and the targets know it by.
type row struct {
	name       string
	experiment experiment
}

// An experiment measures every server and returns one or more figures.
type experiment interface {
	measure(ctx context.Context, h *harness) ([]*figure, error)
}

// A dataset is the state that servers are put in before they are measured.
type dataset struct {
	flags []string // added to each server's command line
	setup []string // templates, each sent once for every combination of its fields
	tls   bool     // each server has a TLS port too
}

// A harness starts the servers and runs rows against them.
type harness struct {
	paths     [null]string // a server without a path is left out
	benchmark string       // the path of redis-benchmark, likewise
	rounds    int
	round     time.Duration
	profile   time.Duration
	cores     cores

	loaded  *dataset // what running holds, kept for the next row
	running []*server
}

// run measures the rows. One that fails is reported at once, and the rest still run.
func (h *harness) run(ctx context.Context, rows []row) (err error) {
	if h.cores, err = claimCores(); err != nil {
		return err
	}
	defer h.stopRunning()

	printFigureHeader()
	measured := map[string]*figure{}
	var failed []string
	for _, r := range rows {
		figures, err := r.experiment.measure(ctx, h)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "bench: %s: %v\n", r.name, err)
			failed = append(failed, r.name)
			h.stopRunning() // The next row cannot trust what they hold.
			continue
		}
		for _, f := range figures {
			name := r.name
			if f.part != "" {
				name += ": " + f.part
			}
			measured[name] = f
			printFigure(name, f)
		}
	}
	printTargets(targets(), measured)
	if failed != nil {
		return fmt.Errorf("these rows failed: %q", failed)
	}
	return nil
}

// roles returns the real servers that take part.
func (h *harness) roles() []role {
	var roles []role
	for r, path := range h.paths {
		if path != "" {
			roles = append(roles, role(r))
		}
	}
	return roles
}

// serversWith returns the real servers, all running and loaded with data. Consecutive rows that
// ask for the same dataset get the same processes.
func (h *harness) serversWith(ctx context.Context, data *dataset) ([]*server, error) {
	if h.loaded == data {
		return h.running, nil
	}
	h.stopRunning()
	start := startServer
	if data.tls {
		start = startTLSServer
	}
	for _, r := range h.roles() {
		s, err := start(ctx, r, h.paths[r], data.flags, h.cores)
		if err != nil {
			return nil, fmt.Errorf("%v: %w", r, err)
		}
		h.running = append(h.running, s)
		if err := fill(s, data.setup); err != nil {
			return nil, s.blame(err)
		}
	}
	h.loaded = data
	return h.running, nil
}

func (h *harness) stopRunning() {
	for _, s := range h.running {
		s.stop()
	}
	h.loaded, h.running = nil, nil
}

// eachAlone calls measure with a fresh process of each real server, while no other runs.
func (h *harness) eachAlone(ctx context.Context, measure func(*server) error) error {
	h.stopRunning()
	for _, r := range h.roles() {
		s, err := startServer(ctx, r, h.paths[r], nil, h.cores)
		if err != nil {
			return fmt.Errorf("%v: %w", r, err)
		}
		err = s.blame(measure(s))
		s.stop()
		if err != nil {
			return err
		}
	}
	return nil
}

// alternate calls measure for every server in every round, starting each round with the next one.
func (h *harness) alternate(servers []*server, measure func(*server) error) error {
	for round := range h.rounds {
		for i := range servers {
			s := servers[(round+i)%len(servers)]
			if err := measure(s); err != nil {
				return s.blame(err)
			}
		}
	}
	return nil
}
