package engine

import (
	"strings"
	"sync/atomic"
	"time"

	"miniredisd/internal/acl"
	"miniredisd/internal/cpu"
)

// Stats are the figures that INFO reports.
type Stats struct {
	Counters
	Traffic Traffic

	// Changes counts commits since the start. CONFIG RESETSTAT leaves it alone.
	Changes int64
	// Errors counts error replies by their first word.
	Errors map[string]int64

	commands []CommandStats

	// The command that is being timed, and since when.
	timing *Command
	since  uint64
	// The same instant by both measures, which gives the length of a tick.
	originTicks uint64
	origin      time.Time
}

// CommandStats are the figures of one command.
type CommandStats struct {
	Calls    int64
	Failed   int64 // calls that ended in an error
	Rejected int64 // requests that did not get as far as a call
	ticks    uint64
}

func (s *Stats) start(table *Table) {
	s.Errors, s.commands = map[string]int64{}, make([]CommandStats, table.size)
	s.originTicks, s.origin = cpu.Ticks(), time.Now()
}

// Of returns the figures of a command.
func (s *Stats) Of(command *Command) *CommandStats { return &s.commands[command.id] }

// TimeIn returns the total time that calls of a command have taken.
func (s *Stats) TimeIn(command *Command) time.Duration {
	tick := float64(time.Since(s.origin)) / float64(max(cpu.Ticks()-s.originTicks, 1))
	return time.Duration(float64(s.Of(command).ticks) * tick)
}

// time charges the time from now on to a command, or to none. A run of the same command is timed
// as a whole, so a typical batch reads the counter twice.
func (s *Stats) time(command *Command) {
	if command == s.timing {
		return
	}
	now := cpu.Ticks()
	if s.timing != nil && now > s.since {
		s.Of(s.timing).ticks += now - s.since
	}
	s.timing, s.since = command, now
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

	// OpsPerSecond is the rate of commands over the last whole second.
	OpsPerSecond   int64
	commandsBefore int64

	// PeakMemory is the most that the arena has held at any tick or INFO.
	PeakMemory int64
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
	clear(s.Errors)
	clear(s.commands)
	for _, n := range []*atomic.Int64{
		&s.Traffic.BytesIn, &s.Traffic.BytesOut, &s.Traffic.Reads, &s.Traffic.Writes,
		&s.Traffic.InputLimitHit, &s.Traffic.OutputLimitHit,
	} {
		n.Store(0)
	}
}
