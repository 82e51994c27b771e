package engine

import (
	"strings"
	"sync/atomic"
	"time"

	"miniredisd/internal/acl"
	"miniredisd/internal/latency"
)

// Stats are the figures that INFO reports.
type Stats struct {
	Counters
	Traffic Traffic
	Loop    LoopStats

	// Changes counts commits since the start. CONFIG RESETSTAT leaves it alone.
	Changes int64
	// Errors counts error replies by their first word.
	Errors map[string]int64

	commands []*CommandStats // each made on first use, as a test may start thousands of servers
}

// CommandStats are the figures of one command.
type CommandStats struct {
	Calls    int64
	Failed   int64 // calls that ended in an error
	Rejected int64 // requests that did not get as far as a call

	brief     bool // its last span was
	unsettled unsettled

	Time      time.Duration // with that of the commands that it called
	Histogram latency.Histogram
	Slow      latency.Tally
	usual     time.Duration // for a call in its last brief spans
}

func (s *Stats) start(table *Table) {
	s.Errors, s.commands = map[string]int64{}, make([]*CommandStats, table.size)
}

// Of returns the figures of a command.
func (s *Stats) Of(command *Command) *CommandStats {
	stats := s.commands[command.id]
	if stats == nil {
		stats = new(CommandStats)
		s.commands[command.id] = stats
	}
	return stats
}

func (s *Stats) called(command *Command) {
	s.Commands++
	s.Of(command).Calls++
}

func (s *Stats) failed(err error) {
	s.ErrorReplies++
	code, _, _ := strings.Cut(err.Error(), " ")
	s.Errors[strings.Clone(code)]++
}

// Counters are counted under the engine's lock.
type Counters struct {
	Connections, RejectedConnections int64
	Commands, ErrorReplies           int64
	Hits, Misses                     int64
	ExpiredKeys, ExpiredFields       int64
	Denied                           [acl.Reasons]int64
	EvictedScripts, EvictedClients   int64

	EvictionCounters
	Compaction CompactionStats

	// Slow sums up what entered the slow log.
	Slow latency.Tally
	// The time that went on commands, the journal, and background work, of which expiry is a part.
	CommandTime, JournalTime, BackgroundTime, ExpiryTime time.Duration
	// Reclaimed counts the keys and values that were freed in steps.
	Reclaimed int64

	Rates Rates

	// PeakMemory is the most that the arena has held at any tick or INFO.
	PeakMemory int64
	PeakTime   time.Time
}

// Traffic is counted by the transports, without the lock.
type Traffic struct {
	BytesIn, BytesOut             atomic.Int64
	Reads, Writes                 atomic.Int64
	InputLimitHit, OutputLimitHit atomic.Int64
}

// Reset sets the figures back to zero.
func (s *Stats) Reset() {
	s.Counters = Counters{}
	s.Loop.reset()
	clear(s.Errors)
	for _, stats := range s.commands {
		if stats != nil {
			*stats = CommandStats{}
		}
	}
	for _, n := range []*atomic.Int64{
		&s.Traffic.BytesIn, &s.Traffic.BytesOut, &s.Traffic.Reads, &s.Traffic.Writes,
		&s.Traffic.InputLimitHit, &s.Traffic.OutputLimitHit,
	} {
		n.Store(0)
	}
}
