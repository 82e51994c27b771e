package engine

import "time"

// BeginCompacting lets a test choose when a round begins.
func (c *Ctx) BeginCompacting() { c.beginCompacting() }

// Compact lets a test take a round one step at a time.
func (c *Ctx) Compact() bool { return c.compact() }

// KeepResidentUnder lets a test apply pressure without a policy of eviction.
func (c *Ctx) KeepResidentUnder(limit int64) { c.keepResidentUnder(limit) }

// CompactInBackground is compaction's part of a tick and a step, without the other jobs.
func (c *Ctx) CompactInBackground() bool {
	c.tickCompaction(time.Now())
	return c.compactInBackground(false)
}
