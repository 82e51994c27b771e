package cpu

import _ "unsafe" // for go:linkname

// nanotime is the monotonic clock itself. Package time will not do, as testing/synctest fakes it
// but not the counter. The runtime promises to keep this function for programs that link to it.
//
//go:linkname nanotime runtime.nanotime
func nanotime() int64

// The instant at which the program started, by both measures.
var originTicks, originTime = Ticks(), nanotime()

// TickLength returns how many nanoseconds one of Ticks lasts, as measured since the program started.
func TickLength() float64 {
	return float64(nanotime()-originTime) / float64(max(Ticks()-originTicks, 1))
}
