package latency

import "slices"

// An Event is a kind of work that keeps clients waiting. Where Redis has the like, so is the name.
type Event string

// The events.
const (
	Command     Event = "command"
	FastCommand Event = "fast-command"
	Expiry      Event = "expire-cycle"
	Eviction    Event = "eviction-cycle"
	Compaction  Event = "active-defrag-cycle"
	AOFWrite    Event = "aof-write"
	Freeing     Event = "lazyfree-cycle"
	Snapshot    Event = "snapshot-cycle"
)

// A Spike is the longest that an event took in one second.
type Spike struct{ Second, Milliseconds int64 }

// A History is one event's spikes.
type History struct {
	Spikes  []Spike // the latest, oldest first; never empty
	Longest int64   // of all time, in milliseconds
}

// Latest returns the newest spike.
func (h *History) Latest() Spike { return h.Spikes[len(h.Spikes)-1] }

// Events has the history of each event that has one.
type Events map[Event]*History

// Add records a spike.
func (e Events) Add(event Event, spike Spike) {
	const mostSpikes = 160
	h := e[event]
	switch {
	case h == nil:
		h = &History{Spikes: []Spike{spike}}
		e[event] = h
	case h.Latest().Second == spike.Second:
		h.Spikes[len(h.Spikes)-1].Milliseconds = max(h.Latest().Milliseconds, spike.Milliseconds)
	case len(h.Spikes) == mostSpikes:
		h.Spikes = append(slices.Delete(h.Spikes, 0, 1), spike)
	default:
		h.Spikes = append(h.Spikes, spike)
	}
	h.Longest = max(h.Longest, spike.Milliseconds)
}
