package admin

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/script"
)

// scriptMemoryInfo counts sources. The Lua machines are on Go's heap, which keeps no separate
// account of them, so there is no used_memory_lua.
func scriptMemoryInfo(c *engine.Ctx, r *report) {
	cache, functions := script.Of(c).Cache(), script.Of(c).Functions()
	libraries, registered := functions.Len()
	r.int("used_memory_scripts_eval", cache.Bytes())
	r.int("number_of_cached_scripts", cache.Len())
	r.int("number_of_functions", registered)
	r.int("number_of_libraries", libraries)
	r.int("used_memory_functions", functions.Bytes())
	r.size("used_memory_scripts", int64(cache.Bytes()+functions.Bytes()))
}

func scriptStats(c *engine.Ctx, r *report) { r.int64("evicted_scripts", c.Engine.Stats.EvictedScripts) }
