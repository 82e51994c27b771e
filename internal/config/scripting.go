package config

import "math"

// Scripting bounds Lua scripts.
type Scripting struct {
	BusyReplyThreshold int // in milliseconds; 0 is never
}

func (s *Scripting) settings() table {
	return table{{
		Name: "busy-reply-threshold", OldNames: []string{"lua-time-limit"}, Default: "5000",
		Doc:   "After how many milliseconds of a script other clients get the error BUSY and can kill it; 0 is never.",
		value: integer(&s.BusyReplyThreshold, 0, math.MaxInt64),
	}}
}
