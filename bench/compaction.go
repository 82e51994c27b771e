//go:build linux

package main

import (
	"context"
	"math/rand/v2"
	"time"
)

func compactionRows() []row {
	const key, field, member = "key:{2000000}", "hash:{4} f:{250000}", "m:{1000000}"
	keys := []string{"SET " + key + " <100>"}
	return []row{
		{"Deleting 90% of 2M keys", shrinkage{setup: keys, remove: []string{"DEL " + key}}},
		{"Deleting 90% of large hashes and a sorted set", shrinkage{
			setup:  []string{"HSET " + field + " <100>", "ZADD zset {~100000000} " + member},
			remove: []string{"HDEL " + field, "ZREM zset " + member},
		}},
		{"FLUSHALL of 2M keys", shrinkage{setup: keys, trigger: []string{"FLUSHALL", "ASYNC"}}},
	}
}

func compactionTargets() []target {
	const resident, work = ": resident, of before", ": longest own work"
	return []target{
		{name: "Memory 10 s after deleting 90%", figures: []string{"Deleting 90% of *" + resident}, must: atMost(50, "%")},
		{name: "Memory 10 s after FLUSHALL", figures: []string{"FLUSHALL of 2M keys" + resident}, must: atMost(25, "%")},
		{name: "Hold-up while compacting", figures: namesOf(compactionRows(), work), must: atMost(5, "ms")},
	}
}

// shrinkage measures how much of its resident memory a server still has 10 s after it has lost
// most of its data, and the longest that a batch of ECHOs is held up in that time. Every server
// has its default settings, so the peers do not defragment.
type shrinkage struct {
	setup   []string
	remove  []string // templates, each sent for a random 90% of its combinations
	trigger []string // a command that starts the 10 s
}

func (k shrinkage) measure(ctx context.Context, h *harness) ([]*figure, error) {
	const period = 10 * time.Second
	left := &figure{part: "resident, of before", unit: "%"}
	work := &figure{part: "longest own work", unit: "ms"}
	watcher := holdUp{trigger: k.trigger, limit: 5 * time.Millisecond}
	echoes, err := newBatch([]string{"ECHO x"}, setupPipeline)
	if err != nil {
		return nil, err
	}

	return []*figure{left, work}, h.eachAlone(ctx, func(s *server) error {
		if err := fill(s, k.setup); err != nil {
			return err
		}
		before, err := s.resident()
		if err != nil {
			return err
		}
		for _, template := range k.remove {
			if err := thin(s, template); err != nil {
				return err
			}
		}
		g, err := newGenerator(s.port, 1, false)
		if err != nil {
			return err
		}
		defer g.close()
		worst, err := watcher.watch(g, watcher.triggered(during(period, echoes.draw)), &workClock{server: s, cores: &h.cores})
		if err != nil {
			return err
		}
		after, err := s.resident()
		left.add(s.role, 100*after/before)
		work.add(s.role, milliseconds(worst.work))
		return err
	})
}

// thin sends a random 90% of a template's combinations.
func thin(s *server, template string) error {
	return sendCombinations(s, template, 1, func(g *generator, all source) error {
		var picked []byte
		_, err := g.drive(func() (_ []byte, count int) {
			data, requests := all()
			picked = picked[:0]
			for i := range requests {
				// The requests are all of one size. A batch of none would end the source.
				if size := len(data) / requests; rand.IntN(10) > 0 || count == 0 && i == requests-1 {
					picked, count = append(picked, data[i*size:][:size]...), count+1
				}
			}
			return picked, count
		})
		return err
	})
}

// during cuts a source off after a period.
func during(period time.Duration, next source) source {
	end := time.Now().Add(period)
	return func() ([]byte, int) {
		if time.Now().After(end) {
			return nil, 0
		}
		return next()
	}
}
