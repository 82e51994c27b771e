package admin

import (
	"fmt"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/process"
)

// startupMemory is what used_memory is in an empty server. It counts the arena alone.
const startupMemory = 0

// memoryFigures are what INFO and MEMORY both report. Each of used, active and resident includes
// the one before it.
type memoryFigures struct {
	used     int64 // the arena's blocks
	active   int64 // the pages that they lie in
	resident int64 // and the empty pages that the arena still holds
	rss      int64 // the whole process; zero if the system does not say

	peak     int64 // of used
	overhead int64 // the part of used that is the databases' tables
	goHeap   int64 // buffers, scripts and the server's own structures
}

func measureMemory(c *engine.Ctx) memoryFigures {
	e := c.Engine
	a := e.Keyspace.Arena()
	e.Stats.NoteMemory(a.Used(), time.Now())
	m := memoryFigures{used: a.Used(), active: a.Reserved(), resident: a.Resident(), peak: e.Stats.PeakMemory, goHeap: process.Heap()}
	m.rss, _ = process.Resident()
	if a.OnHeap() {
		m.goHeap = max(m.goHeap-m.active, 0)
	}
	for db := range e.Keyspace.InUse() {
		m.overhead += int64(db.Overhead())
	}
	return m
}

func (m memoryFigures) dataset() int64 { return m.used - m.overhead }

// A gap is between two figures, and is reported both as a ratio and in bytes.
type gap struct {
	info, stats, statsRatio string // its names
	outer, inner            int64
}

func (m memoryFigures) gaps() []gap {
	gaps := []gap{
		{"allocator_frag", "allocator-fragmentation", "allocator-fragmentation.ratio", m.active, m.used},
		{"allocator_rss", "allocator-rss", "allocator-rss.ratio", m.resident, m.active},
	}
	if m.rss == 0 {
		return gaps
	}
	// These two count the Go heap as in use, as Redis does its buffers. Otherwise a slow client
	// would look like fragmentation.
	return append(gaps,
		gap{"rss_overhead", "rss-overhead", "rss-overhead.ratio", m.rss, m.resident + m.goHeap},
		gap{"mem_fragmentation", "fragmentation", "fragmentation", m.rss, m.used + m.goHeap},
	)
}

// ratio gives zero for a ratio to nothing.
func ratio(n, of int64) float64 {
	if of == 0 {
		return 0
	}
	return float64(n) / float64(of)
}

func memoryInfo(c *engine.Ctx, r *report) {
	m := measureMemory(c)
	r.size("used_memory", m.used)
	if m.rss > 0 {
		r.size("used_memory_rss", m.rss)
	}
	r.size("used_memory_peak", m.peak)
	r.int64("used_memory_peak_time", c.Engine.Stats.PeakTime.Unix())
	r.text("used_memory_peak_perc", fmt.Sprintf("%.2f%%", 100*ratio(m.used, m.peak)))
	r.int64("used_memory_overhead", m.overhead)
	r.int64("used_memory_startup", startupMemory)
	r.int64("used_memory_dataset", m.dataset())
	r.text("used_memory_dataset_perc", fmt.Sprintf("%.2f%%", 100*ratio(m.dataset(), m.used)))
	r.size("used_memory_go_heap", m.goHeap)
	r.int64("allocator_allocated", m.used)
	r.int64("allocator_active", m.active)
	r.int64("allocator_resident", m.resident)
	if total, known := process.SystemMemory(); known {
		r.size("total_system_memory", total)
	}
	scriptMemoryInfo(c, r)
	memoryLimitInfo(c, r)
	for _, g := range m.gaps() {
		r.decimal(g.info+"_ratio", ratio(g.outer, g.inner))
		r.int64(g.info+"_bytes", g.outer-g.inner)
	}
	r.int64("mem_clients_normal", c.Census().Memory)
	r.text("mem_allocator", "arena")

	share := 0 // As in Redis, this is the percentage of the time that it may take.
	if _, running := c.Compacting(); running {
		share = c.Engine.Config().DefragCycleMax
	}
	r.int("active_defrag_running", share)
	r.int("lazyfree_pending_objects", c.Engine.Keyspace.Unreclaimed())
	r.int64("lazyfreed_objects", c.Engine.Stats.Reclaimed)
}

func compactionStats(c *engine.Ctx, r *report) {
	s := &c.Engine.Stats.Compaction
	var current time.Duration
	if since, running := c.Compacting(); running {
		current = time.Since(since)
	}
	r.int64("active_defrag_hits", s.BlocksMoved)
	r.int64("active_defrag_misses", s.BlocksKept)
	r.int64("active_defrag_key_hits", s.KeysMoved)
	r.int64("active_defrag_key_misses", s.KeysKept)
	r.int64("total_active_defrag_time", (s.Time + current).Milliseconds())
	r.int64("current_active_defrag_time", current.Milliseconds())
}
