package engine

import (
	"math"
	"sync/atomic"
	"time"

	"miniredisd/internal/cpu"
	"miniredisd/internal/latency"
	"miniredisd/internal/spec"
)

// Reading even the cycle counter costs a tenth of a pipelined GET. So time is measured in spans,
// of one call or of several in a row. Calls share a span only if they are of the same command, in
// the same batch, and that command's last span was brief. Anything else is timed exactly.
//
// A slow call can hide among brief ones: a GET of a huge value, or one that waits for a page. An
// alarm finds it. The alarm rings within a quarter of the time that counts as slow, and a span ends
// with the call during which it rang:
//
//	read                        ring                  read
//	 | GET a | GET b | GET huge ..*....................| GET c | GET d |
//
// So if a span is slow, its last call was. That call is given the span's time, less the usual time
// for each of the others. Listening for the alarm costs one load, and it is set only for shared spans.
//
// Brief spans are merely added up, and enter the histogram at their average a few dozen calls at a time.

const (
	// brief is the longest that calls may take on average, and still share a span.
	brief = time.Microsecond
	// leastSlow is the lowest threshold that timers are punctual enough for. Below it, nothing is shared.
	leastSlow = 4 * time.Millisecond
	// longestAlarm keeps a high threshold from letting long calls go unnoticed by the histograms.
	longestAlarm = 5 * time.Millisecond
)

type timing struct {
	span
	alarmSet atomic.Bool // cleared when it rings
	alarm    *time.Timer

	tickLength float64 // in nanoseconds
	briefTicks uint64
	// From the settings.
	slow, spike time.Duration // for the slow log and for events; forever if they are off
	histograms  bool
	relaxed     bool // no threshold is low enough to need each call timed
}

// A span is the calls since the counter was last read.
type span struct {
	command *Command // nil between spans
	repeats bool     // the batch's next request is of the same command as this one
	since   uint64   // zero if the counter has to be read before the next call
	calls   int64    // that have ended
	shared  bool
	inner   bool // it lies within the span of a script or transaction
}

// configureTiming acts on new settings.
func (e *Engine) configureTiming() {
	t, settings := &e.timing, e.Config()
	e.SettleTimes()
	t.calibrate()
	t.histograms = settings.LatencyTracking
	t.slow, t.spike = threshold(settings.SlowerThan, 0, time.Microsecond), threshold(settings.LatencyThreshold, 1, time.Millisecond)
	t.relaxed = min(t.slow, t.spike) >= leastSlow
	e.SlowLog.Trim(settings.SlowLogLen)
}

// threshold returns n units, or forever if n is below the least that is on.
func threshold(n, least int, unit time.Duration) time.Duration {
	if n < least || int64(n) > math.MaxInt64/int64(unit) {
		return forever
	}
	return time.Duration(n) * unit
}

// calibrate measures the counter, which it does more exactly as time goes on.
func (t *timing) calibrate() {
	t.tickLength = cpu.TickLength()
	t.briefTicks = uint64(float64(brief) / max(t.tickLength, 1e-3))
}

// lap returns the ticks since the counter was last read.
func (t *timing) lap() uint64 {
	since := t.since
	t.since = cpu.Ticks()
	return t.since - since
}

func (t *timing) duration(ticks uint64) time.Duration {
	return time.Duration(float64(max(int64(ticks), 0)) * t.tickLength) // Cores may disagree a little.
}

// goesOn reports whether the next request may join the span. It is all that most calls pay.
func (t *timing) goesOn() bool { return t.shared && t.repeats && t.alarmSet.Load() }

func (t *timing) setAlarm(after time.Duration) {
	t.alarmSet.Store(true)
	if t.alarm == nil {
		t.alarm = time.AfterFunc(after, func() { t.alarmSet.Store(false) })
	} else {
		t.alarm.Reset(after)
	}
}

// beginSpan comes before a call that joins no span.
func (c *Ctx) beginSpan(command *Command) {
	e, t := c.Engine, &c.Engine.timing
	if t.command != nil {
		e.stopTiming()
	}
	t.command, t.shared = command, false
	if len(e.monitors.clients) > 0 {
		c.showBefore(command)
	} else if t.repeats && t.relaxed && e.Stats.Of(command).brief {
		if t.shared = true; !t.alarmSet.Load() {
			t.setAlarm(min(t.slow/4, t.spike/4, longestAlarm))
		}
	}
	if t.since == 0 {
		t.since = cpu.Ticks()
	}
}

// endSpan comes after a call that the next cannot join. The next span starts from the same reading.
func (c *Ctx) endSpan(command *Command, blocked bool) {
	e, t, w := c.Engine, &c.Engine.timing, c.Client.waiting
	ticks := t.lap()
	if ticks < t.briefTicks*uint64(t.calls) && t.relaxed && w == nil && len(e.monitors.clients) == 0 {
		e.closeBriefSpan(command, ticks)
		return
	}
	took := e.closeSpan(command, ticks)
	if len(e.monitors.clients) > 0 {
		c.showAfter(command, blocked)
	}
	if w != nil { // A call that blocks is the sum of its attempts, without the waits between them.
		took += w.spent
		w.spent = max(took, 1)
	}
	if !blocked {
		e.timed(e.Stats.Of(command), took, 1)
		if took >= min(e.timing.slow, e.timing.spike) {
			e.noteSlowCall(c.Client, command, c.args, took, c.Nested())
		}
	}
}

func (e *Engine) closeBriefSpan(command *Command, ticks uint64) {
	const settleAt = 64
	t, stats := &e.timing, e.Stats.Of(command)
	if !t.inner {
		stats.unsettled.outerTicks += ticks
	}
	stats.unsettled.ticks += ticks
	stats.unsettled.calls += t.calls
	stats.brief, t.command, t.calls = true, nil, 0
	if stats.unsettled.calls >= settleAt {
		e.settleTime(stats)
	}
}

// unsettled is the sum of a command's latest brief spans.
type unsettled struct {
	calls             int64
	ticks, outerTicks uint64
}

// SettleTimes brings the commands' times and histograms up to date. It comes before reading them.
func (e *Engine) SettleTimes() {
	for _, stats := range e.Stats.commands {
		if stats != nil && stats.unsettled.calls > 0 {
			e.settleTime(stats)
		}
	}
}

func (e *Engine) settleTime(stats *CommandStats) {
	sum := stats.unsettled
	stats.unsettled, stats.usual = unsettled{}, e.timing.duration(sum.ticks)/time.Duration(sum.calls)
	e.Stats.CommandTime += e.timing.duration(sum.outerTicks)
	e.timed(stats, stats.usual, sum.calls)
}

// closeSpan accounts for all of the span's calls but the last, and returns how long that one took.
func (e *Engine) closeSpan(command *Command, ticks uint64) time.Duration {
	t, stats := &e.timing, e.Stats.Of(command)
	total, others := t.duration(ticks), max(t.calls-1, 0)
	stats.brief, t.command, t.calls = false, nil, 0
	if !t.inner {
		e.Stats.CommandTime += total
	}
	if others == 0 {
		return total
	}
	each := min(stats.usual, total/time.Duration(others+1))
	e.timed(stats, each, others)
	return total - each*time.Duration(others)
}

// stopTiming comes before anything that is no command's doing, and at the end of a batch.
func (e *Engine) stopTiming() {
	t := &e.timing
	if command := t.command; command != nil { // The request that was to join it has not run.
		e.timed(e.Stats.Of(command), e.closeSpan(command, t.lap()), 1)
	}
	t.since = 0
}

// suspendTiming sets aside the span of a call inside which others are to run. It includes their time.
func (e *Engine) suspendTiming() (outer span) {
	outer, e.timing.span = e.timing.span, span{inner: true}
	return outer
}

// timed counts some calls that each took so long.
func (e *Engine) timed(stats *CommandStats, each time.Duration, calls int64) {
	if stats.Time += each * time.Duration(calls); e.timing.histograms {
		stats.Histogram.Add(each, calls)
	}
}

func (e *Engine) noteSlowCall(client *Client, command *Command, args [][]byte, took time.Duration, nested bool) {
	if !nested { // Or else the script or transaction is the event.
		event := latency.Command
		if command.Flags&spec.Fast != 0 {
			event = latency.FastCommand
		}
		e.noteEvent(event, took)
	}
	if took < e.timing.slow || command.Flags&spec.SkipSlowlog != 0 || args == nil {
		return
	}
	settings := e.Config()
	e.Stats.Slow.Add(took)
	e.Stats.Of(command).Slow.Add(took)
	e.SlowLog.Add(latency.Entry{
		At: e.clock.Read().Wall, Took: took, Address: client.address(), ClientName: client.Name,
		Args: latency.Abridge(command.Redacted(args), settings.SlowLogArgs, settings.SlowLogBytes),
	}, settings.SlowLogLen)
	e.timing.since = 0 // The next call is not to pay for this.
}

// noteEvent records how long something took, if that was long enough.
func (e *Engine) noteEvent(event latency.Event, took time.Duration) {
	if took >= e.timing.spike {
		e.Events.Add(event, latency.Spike{Second: e.clock.Read().Wall.Unix(), Milliseconds: took.Milliseconds()})
	}
}

// A stopwatch times background jobs, one after another.
type stopwatch struct {
	engine *Engine
	since  uint64
}

func (e *Engine) startWatch() stopwatch { return stopwatch{e, cpu.Ticks()} }

// lap puts the time since the last one down to an event, and returns it.
func (s *stopwatch) lap(event latency.Event) time.Duration {
	since := s.since
	s.since = cpu.Ticks()
	took := s.engine.timing.duration(s.since - since)
	s.engine.noteEvent(event, took)
	return took
}
