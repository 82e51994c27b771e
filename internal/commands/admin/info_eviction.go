package admin

import "miniredisd/internal/engine"

func memoryLimitInfo(_ *engine.Ctx, r *report) {
	r.size("maxmemory", 0)
	r.text("maxmemory_policy", "noeviction")
}

func evictionStats(c *engine.Ctx, r *report) {
	s := &c.Engine.Stats
	r.int64("expired_subkeys", s.ExpiredFields)
	r.int64("expired_keys", s.ExpiredKeys)
}
