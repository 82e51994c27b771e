package admin

import (
	"fmt"
	"math"
	"strings"
	"time"

	"miniredisd/internal/config"
	"miniredisd/internal/engine"
)

func in(unit, d time.Duration) float64 { return float64(d) / float64(unit) }

// timeStats is the part of the Stats section about where time goes. Durations are in microseconds.
func timeStats(c *engine.Ctx, r *report) {
	s := &c.Engine.Stats
	if cycles := s.Loop.Cycles.Load(); cycles > 0 { // The portable transport has no loop.
		r.int64("eventloop_cycles", cycles)
		r.int64("eventloop_duration_sum", time.Duration(s.Loop.Nanoseconds.Load()).Microseconds())
		r.int64("eventloop_duration_cmd_sum", s.CommandTime.Microseconds())
		r.int64("instantaneous_eventloop_cycles_per_sec", int64(s.Rates.Cycles.PerSecond))
		mean := ratio(int64(s.Rates.CycleNanoseconds.PerSecond), int64(s.Rates.Cycles.PerSecond))
		r.int64("instantaneous_eventloop_duration_usec", int64(math.Ceil(mean/1e3)))
	}
	r.int64("slowlog_commands_count", s.Slow.Count)
	r.decimal("slowlog_commands_time_ms_max", in(time.Millisecond, s.Slow.Longest))
	r.decimal("slowlog_commands_time_ms_sum", in(time.Millisecond, s.Slow.Sum))
}

func debugInfo(c *engine.Ctx, r *report) {
	s := &c.Engine.Stats
	r.int64("eventloop_duration_aof_sum", s.JournalTime.Microseconds())
	r.int64("eventloop_duration_cron_sum", s.BackgroundTime.Microseconds())
	if s.Loop.Cycles.Load() > 0 {
		r.int64("eventloop_duration_max", time.Duration(s.Loop.Longest.Load()).Microseconds())
	}
}

func commandStats(c *engine.Ctx, r *report) {
	for command := range c.Engine.Commands.All() {
		s := c.Engine.Stats.Of(command)
		if s.Calls+s.Rejected == 0 {
			continue
		}
		micros := s.Time.Microseconds()
		line := fmt.Sprintf("calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
			s.Calls, micros, ratio(micros, s.Calls), s.Rejected, s.Failed)
		if s.Slow.Count > 0 {
			line += fmt.Sprintf(",slowlog_count=%d,slowlog_time_ms_sum=%.2f,slowlog_time_ms_max=%.2f",
				s.Slow.Count, in(time.Millisecond, s.Slow.Sum), in(time.Millisecond, s.Slow.Longest))
		}
		r.text("cmdstat_"+command.FullName, line)
	}
}

func latencyStats(c *engine.Ctx, r *report) {
	settings := c.Engine.Config()
	if !settings.LatencyTracking {
		return
	}
	for command := range c.Engine.Commands.All() {
		h := &c.Engine.Stats.Of(command).Histogram
		if h.Len() == 0 {
			continue
		}
		figures := make([]string, len(settings.Percentiles))
		for i, percent := range settings.Percentiles {
			figures[i] = fmt.Sprintf("p%s=%.3f", config.FormatPercentile(percent), in(time.Microsecond, h.Percentile(percent)))
		}
		r.text("latency_percentiles_usec_"+command.FullName, strings.Join(figures, ","))
	}
}
