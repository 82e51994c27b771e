//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"miniredisd/internal/config"
)

// peakLimit is the maxmemory of the peak rows, in MB.
const peakLimit = 100

func cacheRows() []row {
	const get, set = "GET key:{1000000}", "SET key:{1000000} <16>"
	limited := func(limit, policy string, setup ...string) *dataset {
		return &dataset{flags: []string{"--maxmemory", limit, "--maxmemory-policy", policy}, setup: setup}
	}
	roomy := limited("1gb", "allkeys-lru", set)
	return slices.Concat(peakRows(), []row{
		pipelined("Evicting by LRU, SET", 64, limited("40mb", "allkeys-lru", set), "SET new:{100000000} <16>"),
		pipelined("Evicting by LFU, SET EX of 200 B", 64,
			limited("100mb", "volatile-lfu", "SET key:{500000} <200> EX 3600"), "SET new:{100000000} <200> EX 3600"),
		pipelined("Within maxmemory, GET", 64, roomy, get),
		pipelined("Within maxmemory, SET", 64, roomy, set),

		{"Hits on a Zipf trace, allkeys-lru", hits{"allkeys-lru"}},
		{"Hits on a Zipf trace, allkeys-lfu", hits{"allkeys-lfu"}},

		{"1M keys due at once", avalanche{due: 1_000_000}},
		{"1,000 keys due among 1M", avalanche{due: 1000, lasting: 1_000_000, giveUp: time.Second}},
	})
}

func peakRows() (rows []row) {
	for _, policy := range config.Policies() {
		// Under LRU and LFU, Redis answers some of these writes with OOM, although it has keys to evict.
		rows = append(rows, row{
			fmt.Sprintf("Peak at a maxmemory of %d MB, %s", peakLimit, policy),
			peak{policy: policy, withPeers: policy == "allkeys-random"},
		})
	}
	return rows
}

func cacheTargets() []target {
	return []target{
		{name: "Peak memory under every policy", figures: namesOf(peakRows(), ""), must: atMost(1.3*peakLimit+20, "MB")},
		{name: "SET while every write evicts", figures: []string{"Evicting by *"}, must: noneUnder(2)},
		{name: "More hits than either peer", figures: []string{"Hits on a Zipf trace, *"}, must: noneUnder(1.001)},
		{name: "Removing 1M keys that are due", figures: []string{"1M keys due at once: time"}, must: atMost(2000, "ms")},
		{name: "Hold-up while expiring", figures: []string{"1M keys due at once: longest own work"}, must: atMost(5, "ms")},
		{name: "Finding a few keys that are due", figures: []string{"1,000 keys due among 1M: time"}, must: atMost(250, "ms")},
	}
}

func (s *server) limitMemory(megabytes int, policy config.Policy) error {
	_, err := s.ask(encode("CONFIG", "SET", "maxmemory", fmt.Sprint(megabytes, "mb"), "maxmemory-policy", string(policy)))
	return err
}

// peak measures the kernel's high-water mark of a fresh server's resident set, while the cache is
// filled with ever larger values. One in twenty of the smallest, a few to each page, stay in use.
type peak struct {
	policy    config.Policy
	withPeers bool
}

func (p peak) requests() (setup []string) {
	if p.policy == config.NoEviction { // The client makes the room, and leaves one in twenty of each size.
		for i, size := range []int{30, 300, 3000, 30_000} {
			n := peakLimit << 20 * 3 / 4 / (size + 50) / 20
			setup = append(setup, fmt.Sprintf("SET %d:{20}{%d} <%d>", i, n, size), fmt.Sprintf("DEL %d:{19}{%d}", i, n))
		}
		return setup
	}
	setup = []string{"SET {20}{100000} <30> EX 3600"}
	for i, size := range []int{300, 3000, 30_000} {
		for half := range 2 {
			setup = append(setup, "TOUCH 00000000{100000}",
				fmt.Sprintf("SET %d%d:{%d} <%d> EX %d", i, half, peakLimit<<20*2/3/size, size, 3601+i))
		}
	}
	return setup
}

func (p peak) measure(ctx context.Context, h *harness) ([]*figure, error) {
	most := &figure{unit: "MB"}
	return []*figure{most}, h.eachAlone(ctx, func(s *server) error {
		if s.role != miniredisd && !p.withPeers {
			return nil
		}
		if err := s.limitMemory(peakLimit, p.policy); err != nil {
			return err
		}
		if err := fill(s, p.requests()); err != nil {
			return err
		}
		bytes, err := procSize(strconv.Itoa(s.pid), "status", "VmHWM")
		most.add(s.role, bytes/(1<<20))
		return err
	})
}

// hits measures the share of a skewed trace's reads that a fresh server has the key for.
type hits struct{ policy config.Policy }

func (t hits) measure(ctx context.Context, h *harness) ([]*figure, error) {
	ratio := &figure{unit: "%", higherIsBetter: true}
	return []*figure{ratio}, h.eachAlone(ctx, func(s *server) error {
		if err := s.limitMemory(traceLimit, t.policy); err != nil {
			return err
		}
		c, err := s.dial()
		if err != nil {
			return err
		}
		defer c.close()
		share, err := replay(skewed, c.do)
		ratio.add(s.role, 100*share)
		return err
	})
}

// avalanche measures how long keys with one deadline outlast it, though no client asks for them.
// A client sends DBSIZE every millisecond meanwhile, and its hold-ups are watched.
type avalanche struct {
	due, lasting int
	giveUp       time.Duration // if not zero, the time is cut off here
}

func (a avalanche) measure(ctx context.Context, h *harness) ([]*figure, error) {
	took := &figure{part: "time", unit: "ms"}
	left := &figure{part: "left", unit: "keys"}
	wait := &figure{part: "longest wait", unit: "ms"}
	work := &figure{part: "longest own work", unit: "ms"}
	figures := []*figure{took, wait, work}
	if a.giveUp > 0 {
		figures = []*figure{took, left}
	}
	return figures, h.eachAlone(ctx, func(s *server) error {
		deadline, err := a.prepare(s)
		if err != nil {
			return err
		}
		c, err := s.dial()
		if err != nil {
			return err
		}
		defer c.close()

		var worst holdUps
		clock, keys := &workClock{server: s, cores: &h.cores}, a.due
		for time.Sleep(time.Until(deadline)); keys > 0 && time.Since(deadline) < cmp.Or(a.giveUp, patience); time.Sleep(time.Millisecond) {
			_, before := clock.lap(true)
			start := time.Now()
			size, err := c.do(encode("DBSIZE"))
			waited := time.Since(start)
			worked, after := clock.lap(true)
			if err = errors.Join(before, err, after); err != nil {
				return err
			}
			keys = int(size.Int()) - a.lasting
			worst.wait, worst.work = max(worst.wait, waited), max(worst.work, min(worked, waited))
		}
		took.add(s.role, milliseconds(time.Since(deadline)))
		left.add(s.role, float64(keys))
		wait.add(s.role, milliseconds(worst.wait))
		work.add(s.role, milliseconds(worst.work))
		return nil
	})
}

func (a avalanche) prepare(s *server) (deadline time.Time, err error) {
	if a.lasting > 0 {
		if err := fill(s, []string{fmt.Sprintf("SET lasting:{%d} <16> EX 3600", a.lasting)}); err != nil {
			return deadline, err
		}
	}
	deadline = time.Now().Add(100*time.Millisecond + time.Duration(a.due)*3*time.Microsecond)
	err = fill(s, []string{fmt.Sprintf("SET due:{%d} <16> PXAT %d", a.due, deadline.UnixMilli())})
	if err == nil && time.Now().After(deadline) {
		err = errors.New("the keys fell due before all were set")
	}
	return deadline, err
}
