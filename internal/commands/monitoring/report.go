package monitoring

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/latency"
)

// draw gives each spike a bar on a line of its own, oldest first.
func draw(event latency.Event, h *latency.History, now int64) string {
	const width = 50
	lengths := lengthsOf(h)
	high := slices.Max(lengths)
	var text strings.Builder
	fmt.Fprintf(&text, "%s - high %d ms, low %d ms (all time high %d ms)\n%s\n", event, high, slices.Min(lengths), h.Longest, strings.Repeat("-", 80))
	for _, spike := range h.Spikes {
		bar := strings.Repeat("#", int(max(spike.Milliseconds*width/high, 1)))
		fmt.Fprintf(&text, "%10s ago %7d ms %s\n", age(spike, now), spike.Milliseconds, bar)
	}
	return text.String()
}

func lengthsOf(h *latency.History) []int64 {
	lengths := make([]int64, len(h.Spikes))
	for i, spike := range h.Spikes {
		lengths[i] = spike.Milliseconds
	}
	return lengths
}

func age(spike latency.Spike, now int64) time.Duration {
	return time.Duration(max(now-spike.Second, 0)) * time.Second
}

func doctor(c *engine.Ctx) error {
	threshold := c.Engine.Config().LatencyThreshold
	switch {
	case len(c.Engine.Events) == 0 && threshold == 0:
		return c.Reply.Text("Latency monitoring is off. CONFIG SET latency-monitor-threshold <milliseconds> turns it on.\n")
	case len(c.Engine.Events) == 0:
		return c.Reply.Text(fmt.Sprintf("Nothing has kept clients waiting for %d ms or more.\n", threshold))
	}
	var paragraphs []string
	for _, event := range eventsOf(c) {
		h := c.Engine.Events[event]
		lengths := slices.Sorted(slices.Values(lengthsOf(h)))
		paragraphs = append(paragraphs, fmt.Sprintf("%s: spikes %d, median %d ms, all time high %d ms, latest %s ago.\n%s\n",
			event, len(lengths), lengths[len(lengths)/2], h.Longest, age(h.Latest(), c.Now.Wall.Unix()), advice(event)))
	}
	return c.Reply.Text(strings.Join(paragraphs, "\n"))
}

func advice(event latency.Event) string {
	const machine = "See whether the machine is short of processor time or is swapping."
	switch event {
	case latency.Command:
		return "SLOWLOG GET shows which commands were slow. Read large collections in parts, with SCAN and its kin."
	case latency.FastCommand:
		return "These commands are slow only with huge values, which SLOWLOG GET would show. " + machine
	case latency.AOFWrite:
		return "The disk was slow to take the append-only file. With appendfsync always, every write waits for it."
	case latency.Eviction:
		return "Much had to be evicted at once. A lower maxmemory-eviction-tenacity leaves more of that to the background."
	default:
		return "This job works in steps of well under a millisecond, unless one element is huge. " + machine
	}
}
