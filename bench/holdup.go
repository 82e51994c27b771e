//go:build linux

package main

import (
	"context"
	"fmt"
	"time"

	"github.com/tidwall/redcon"
)

// holdUp measures the longest that a batch waits while a set-up runs on a fresh server.
type holdUp struct {
	prepare []string // set-ups that run first, unwatched
	trigger []string // a command that is sent just before the watched set-up, and is watched too
	setup   string
	limit   time.Duration // batches with more of the server's work than this are counted

	// untilSaved sends random combinations of the set-up until a dump appears, in place of each once.
	untilSaved bool
}

func (u holdUp) measure(ctx context.Context, h *harness) ([]*figure, error) {
	wait := &figure{part: "longest wait", unit: "ms"}
	work := &figure{part: "longest own work", unit: "ms"}
	over := &figure{part: fmt.Sprintf("own work over %v", u.limit), unit: "times"}
	measure := func(s *server) error {
		if err := fill(s, u.prepare); err != nil {
			return err
		}
		return u.send(s, func(g *generator, next source) error {
			worst, err := u.watch(g, u.triggered(next), &workClock{server: s, cores: &h.cores})
			wait.add(s.role, milliseconds(worst.wait))
			work.add(s.role, milliseconds(worst.work))
			over.add(s.role, float64(worst.overLimit))
			return err
		})
	}
	if err := h.eachAlone(ctx, measure); err != nil {
		return nil, err
	}
	// The null server has no work to speak of, so its figures are the machine's noise.
	// It must sleep between batches here, or its polling would count as work.
	floor, err := startNullServer(ctx, redcon.AppendOK(nil), false, h.cores)
	if err != nil {
		return nil, err
	}
	defer floor.stop()
	return []*figure{wait, work, over}, floor.blame(measure(floor))
}

// send calls watch with a generator of one connection and the requests that are to be watched.
func (u holdUp) send(s *server, watch func(*generator, source) error) error {
	if !u.untilSaved || s.role == null { // It never saves.
		return sendCombinations(s, u.setup, 1, watch)
	}
	b, err := newBatch([]string{u.setup}, setupPipeline)
	if err != nil {
		return err
	}
	g, err := newGenerator(s.port, 1, false)
	if err != nil {
		return err
	}
	defer g.close()
	if err := watch(g, untilSaved(s, b.draw)); err != nil {
		return err
	}
	return s.checkSaved()
}

func (u holdUp) triggered(next source) source {
	pending := u.trigger != nil
	return func() ([]byte, int) {
		if !pending {
			return next()
		}
		pending = false
		return encode(u.trigger...), 1
	}
}

type holdUps struct {
	wait, work time.Duration // the longest of each
	overLimit  int
}

// watch sends one batch at a time and times each.
func (u holdUp) watch(g *generator, next source, clock *workClock) (holdUps, error) {
	var worst holdUps
	if err := g.stampArrivals(); err != nil {
		return worst, err
	}
	if _, err := clock.lap(true); err != nil {
		return worst, err
	}
	for {
		data, requests := next()
		if requests == 0 {
			return worst, nil
		}
		t, err := g.drive(func() ([]byte, int) {
			once := requests
			requests = 0
			return data, once
		})
		if err != nil {
			return worst, err
		}
		// Work cannot exceed the wait, so only a long wait is worth an exact reading.
		work, err := clock.lap(t.elapsed > min(worst.work, u.limit/4))
		if err != nil {
			return worst, err
		}
		work = min(work, t.elapsed)
		worst.wait, worst.work = max(worst.wait, t.elapsed), max(worst.work, work)
		if work > u.limit {
			worst.overLimit++
		}
	}
}

// A workClock tells a server's own work from time that it spent descheduled.
//
// The kernel brings a thread's processor time up to date when the thread leaves its core, and
// otherwise only at ticks, as much as 10 ms apart. Reading the clock from the server's own core
// is exact, because the server has then left it, but the trip is slow. So a quick reading is
// accepted if the clock has moved since the last one: it is then at most one lap behind, which
// can overstate the next lap by one short batch. An exact lap is never understated.
type workClock struct {
	server *server
	cores  *cores
	last   time.Duration
}

// lap returns the processor time that the server has used since the previous lap.
func (c *workClock) lap(exact bool) (time.Duration, error) {
	now, err := c.server.processorTime()
	if err == nil && (exact || now == c.last) {
		err = c.cores.onServerCore(func() (err error) {
			now, err = c.server.processorTime()
			return err
		})
	}
	lap := now - c.last
	c.last = now
	return lap, err
}
