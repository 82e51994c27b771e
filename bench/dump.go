//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

func (s *server) dumpPath() string { return filepath.Join(s.dir, "dump.rdb") }

// hasSaved reports whether there is a dump. Every server gives it that name only when it is
// whole, so this finds the end of a BGSAVE without sending a request.
func (s *server) hasSaved() bool {
	_, err := os.Stat(s.dumpPath())
	return !errors.Is(err, fs.ErrNotExist)
}

// checkSaved waits for a BGSAVE to end, and fails unless it left a dump.
func (s *server) checkSaved() error {
	if !s.hasSaved() {
		return fmt.Errorf("BGSAVE wrote no dump in %v", patience)
	}
	return s.await(encode("INFO", "persistence"), "rdb_bgsave_in_progress:0")
}

// untilSaved ends a source when the server has saved, or patience has run out.
func untilSaved(s *server, next source) source {
	deadline := time.Now().Add(patience)
	return func() ([]byte, int) {
		if s.hasSaved() || time.Now().After(deadline) {
			return nil, 0
		}
		return next()
	}
}

// saveTime measures SAVE.
type saveTime struct{ data *dataset }

func (t saveTime) measure(ctx context.Context, h *harness) ([]*figure, error) {
	servers, err := h.serversWith(ctx, t.data)
	if err != nil {
		return nil, err
	}
	took := &figure{unit: "ms"}
	return []*figure{took}, h.alternate(servers, func(s *server) error {
		start := time.Now()
		_, err := s.ask(encode("SAVE"))
		took.add(s.role, milliseconds(time.Since(start)))
		return err
	})
}

// startTime measures from the start of a process to the first value read from its own dump.
type startTime struct {
	data *dataset
	key  string // one that the dataset gives a value of filler
}

func (t startTime) measure(ctx context.Context, h *harness) ([]*figure, error) {
	servers, err := h.serversWith(ctx, t.data)
	if err != nil {
		return nil, err
	}
	took := &figure{unit: "ms"}
	return []*figure{took}, h.alternate(servers, func(s *server) error {
		elapsed, err := t.restart(ctx, s, h.cores)
		took.add(s.role, milliseconds(elapsed))
		return err
	})
}

func (t startTime) restart(ctx context.Context, s *server, c cores) (time.Duration, error) {
	if !s.hasSaved() {
		if _, err := s.ask(encode("SAVE")); err != nil {
			return 0, err
		}
	}
	before, err := s.ask(encode("DBSIZE"))
	if err != nil {
		return 0, err
	}
	s.end()

	start := time.Now()
	if err := s.launch(ctx, c); err != nil {
		return 0, err
	}
	if err := s.await(encode("GET", t.key), filler); err != nil {
		return 0, err
	}
	elapsed := time.Since(start)

	after, err := s.ask(encode("DBSIZE"))
	if err == nil && after.Int() != before.Int() {
		err = fmt.Errorf("loaded %d keys of %d", after.Int(), before.Int())
	}
	return elapsed, err
}

// saveMemory measures how much memory a BGSAVE adds while every key is being overwritten.
type saveMemory struct {
	data      *dataset
	overwrite string // a template
}

func (m saveMemory) measure(ctx context.Context, h *harness) ([]*figure, error) {
	b, err := newBatch([]string{m.overwrite}, 64)
	if err != nil {
		return nil, err
	}
	servers, err := h.serversWith(ctx, m.data)
	if err != nil {
		return nil, err
	}
	added := &figure{unit: "%"}
	for _, s := range servers {
		before, peak, err := m.watch(s, b)
		if err != nil {
			return nil, s.blame(err)
		}
		added.add(s.role, 100*(peak-before)/before)
	}
	return []*figure{added}, nil
}

// watch returns the server's size before a BGSAVE, and its peak while that runs.
func (saveMemory) watch(s *server, b *batch) (before, peak float64, err error) {
	const connections, sampleEvery = 50, 20 * time.Millisecond
	g, err := newGenerator(s.port, connections, false)
	if err != nil {
		return 0, 0, err
	}
	defer g.close()
	if _, err := g.runFor(b, warmUp); err != nil {
		return 0, 0, err
	}
	if _, err := s.settledResident(500 * time.Millisecond); err != nil {
		return 0, 0, err
	}
	if before, err = s.proportional(); err != nil {
		return 0, 0, err
	}
	if _, err := s.ask(encode("BGSAVE")); err != nil {
		return 0, 0, err
	}

	var sampled time.Time
	var sampleErr error
	sample := func() {
		size, err := s.proportional()
		peak, sampleErr, sampled = max(peak, size), errors.Join(sampleErr, err), time.Now()
	}
	_, err = g.drive(untilSaved(s, func() ([]byte, int) {
		if time.Since(sampled) > sampleEvery {
			sample()
		}
		return b.draw()
	}))
	sample()
	return before, peak, errors.Join(err, sampleErr, s.checkSaved())
}
