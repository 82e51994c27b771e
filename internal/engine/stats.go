package engine

import "sync/atomic"

// Stats are the figures that INFO reports.
type Stats struct {
	Counters
	Traffic Traffic

	// Changes counts commits since the start. CONFIG RESETSTAT leaves it alone.
	Changes int64
}

// Counters are counted under the engine's lock.
type Counters struct {
	Connections, RejectedConnections int64
	Commands, ErrorReplies           int64
	Hits, Misses                     int64
	ExpiredKeys, ExpiredFields       int64

	// OpsPerSecond is the rate of commands over the last whole second.
	OpsPerSecond   int64
	commandsBefore int64

	// PeakMemory is the most that the arena has held at any tick or INFO.
	PeakMemory int64
}

// Traffic is counted by the transports, without the lock.
type Traffic struct {
	BytesIn, BytesOut             atomic.Int64
	InputLimitHit, OutputLimitHit atomic.Int64
}

// Reset sets the figures back to zero.
func (s *Stats) Reset() {
	s.Counters = Counters{}
	for _, n := range []*atomic.Int64{
		&s.Traffic.BytesIn, &s.Traffic.BytesOut, &s.Traffic.InputLimitHit, &s.Traffic.OutputLimitHit,
	} {
		n.Store(0)
	}
}
