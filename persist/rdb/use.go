package rdb

import "miniredisd/object"

// Use is what a file, or an option of RESTORE, says of how a key has been used. It lets eviction
// carry on where it left off.
type Use struct {
	Idle         int64 // seconds
	Frequency    uint8
	HasFrequency bool
}

// Apply gives a new entry whichever part the meter measures.
func (u Use) Apply(meter *object.Meter, o *object.Object) {
	if meter.SetIdle(o, u.Idle); u.HasFrequency {
		meter.SetFrequency(o, u.Frequency)
	} else if meter.Measure() == object.Frequency {
		meter.Changed(o) // It starts the counter.
	}
}

// use writes what the meter measures of an entry.
func (e *Encoder) use(o *object.Object) {
	if e.Meter.Times() {
		e.byte(opIdle)
		e.length(uint64(e.Meter.Idle(o)))
	} else if e.Meter.Measure() == object.Frequency {
		count, _ := e.Meter.Frequency(o)
		e.Buffer = append(e.Buffer, opFrequency, byte(count))
	}
}
