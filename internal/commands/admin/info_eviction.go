package admin

import "miniredisd/internal/engine"

func memoryLimitInfo(c *engine.Ctx, r *report) {
	settings := c.Engine.Config()
	r.size("maxmemory", settings.MaxMemory)
	r.text("maxmemory_policy", string(settings.MaxMemoryPolicy))
	r.int64("mem_not_counted_for_evict", c.Uncounted())
}

func evictionStats(c *engine.Ctx, r *report) {
	s := &c.Engine.Stats
	r.int64("expired_subkeys", s.ExpiredFields)
	r.int64("expired_subkeys_active", s.SweptFields)
	r.int64("expired_keys", s.ExpiredKeys)
	r.int64("expired_keys_active", s.SweptKeys)
	r.int64("expire_cycle_cpu_milliseconds", s.ExpiryTime.Milliseconds())
	r.int64("evicted_keys", s.EvictedKeys)
	r.int64("total_eviction_exceeded_time", s.MillisecondsOver+c.MillisecondsOver())
	r.int64("current_eviction_exceeded_time", c.MillisecondsOver())
}
