package admin

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/process"
)

func memoryInfo(c *engine.Ctx, r *report) {
	e := c.Engine
	arena := e.Keyspace.Arena()
	e.Stats.PeakMemory = max(e.Stats.PeakMemory, arena.Used())
	r.size("used_memory", arena.Used())
	if resident, ok := process.Resident(); ok {
		r.size("used_memory_rss", resident)
	}
	r.size("used_memory_peak", e.Stats.PeakMemory)
	r.int64("allocator_allocated", arena.Used())
	r.int64("allocator_active", arena.Reserved())
	scriptMemoryInfo(c, r)
	memoryLimitInfo(c, r)
	r.int("lazyfree_pending_objects", e.Keyspace.Unreclaimed())
}

func compactionStats(*engine.Ctx, *report) {}
