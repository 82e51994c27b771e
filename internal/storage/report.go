package storage

import (
	"iter"
	"strconv"
	"time"

	"miniredisd/internal/engine"
)

// A report is fields of INFO, in order.
type report [][2]string

func (r *report) text(name, value string)  { *r = append(*r, [2]string{name, value}) }
func (r *report) int(name string, n int64) { r.text(name, strconv.FormatInt(n, 10)) }

func (r *report) percent(name string, p float64) { r.text(name, strconv.FormatFloat(p, 'f', 2, 64)) }

func (r *report) either(name string, first bool, a, b string) {
	if !first {
		a = b
	}
	r.text(name, a)
}

func (r *report) flag(name string, on bool)       { r.either(name, on, "1", "0") }
func (r *report) status(name string, failed bool) { r.either(name, failed, "err", "ok") }

// elapsed gives the seconds since something began, or -1 if it is not running.
func (r *report) elapsed(name string, running bool, began time.Time) {
	r.either(name, running, strconv.Itoa(int(time.Since(began).Seconds())), "-1")
}

// Report implements engine.Storage.
func (s *Storage) Report(c *engine.Ctx) iter.Seq2[string, string] {
	var r report
	r.flag("loading", c.Loading())
	r.flag("async_loading", false)
	s.reportSaves(c, &r)
	s.reportLog(c, &r)
	if c.Loading() {
		s.load.report(&r)
	}
	return func(yield func(name, value string) bool) {
		for _, field := range r {
			if !yield(field[0], field[1]) {
				return
			}
		}
	}
}

func (s *Storage) reportSaves(c *engine.Ctx, r *report) {
	var done, total int
	if running := c.Snapshot(); running != nil {
		done, total = running.Progress()
	}
	r.percent("current_fork_perc", 100*float64(done)/float64(max(total, 1)))
	r.int("current_save_keys_processed", int64(done))
	r.int("current_save_keys_total", int64(total))

	state := &s.saves
	r.int("rdb_changes_since_last_save", s.unsavedChanges(c))
	r.flag("rdb_bgsave_in_progress", state.running)
	r.int("rdb_last_save_time", state.lastSuccess.Unix())
	r.status("rdb_last_bgsave_status", state.failures > 0)
	r.int("rdb_last_bgsave_time_sec", int64(state.lastDuration.Seconds()))
	r.elapsed("rdb_current_bgsave_time_sec", state.running, state.began)
	r.int("rdb_saves", state.count)
	r.int("rdb_saves_consecutive_failures", state.failures)
	r.int("rdb_last_load_keys_expired", int64(s.load.lastSummary.Expired))
	r.int("rdb_last_load_keys_loaded", int64(s.load.lastSummary.Keys))
}

func (l *load) report(r *report) {
	size, done := l.size.Load(), l.done.Load()
	r.int("loading_start_time", l.began.Unix())
	r.int("loading_total_bytes", size)
	r.int("loading_loaded_bytes", done)
	r.percent("loading_loaded_perc", l.percent())
	eta := 1.0
	if done > 0 {
		eta = time.Since(l.began).Seconds() * float64(size-done) / float64(done)
	}
	r.int("loading_eta_seconds", int64(eta))
}
