package script

import (
	"time"

	"miniredisd/internal/engine"
)

const (
	errKilled   = engine.Error("ERR Script killed by user with SCRIPT KILL...")
	errStopping = engine.Error("ERR Script ended because the server is stopping.")
)

// stopGrace is how long a script with no busy-reply-threshold may keep the server from stopping.
const stopGrace = time.Second

// busy returns the reply that others get while a program of this kind is overrunning.
func (k Kind) busy() error {
	if k == Script {
		return engine.Error("BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE.")
	}
	return engine.Error("BUSY Redis is busy running a script. You can only call FUNCTION KILL or SHUTDOWN NOSAVE.")
}

// interrupt is called by the machine every few thousand steps. An error ends the program.
func (in *interpreter) interrupt() error {
	if in.loading != nil {
		return in.loading.interrupt()
	}
	return in.run.interrupt()
}

func (r *run) interrupt() error {
	c, now := r.ctx, time.Now()
	if r.started.IsZero() {
		r.started = now
		c.TookLong()
	}
	threshold := int64(c.Engine.Config().BusyReplyThreshold)
	if threshold == 0 && c.Engine.StopIsWaiting() {
		threshold = stopGrace.Milliseconds()
	}
	if threshold == 0 || now.Sub(r.started).Milliseconds() < threshold || now.Sub(r.servedOthers) < time.Millisecond {
		return nil
	}
	if r.servedOthers.IsZero() {
		c.Engine.Logger.Warn("A script has run past busy-reply-threshold", "name", r.program.Name)
	}
	goOn := c.ServeOthers(r.program.interpreter.kind.busy())
	r.servedOthers = time.Now()
	switch {
	case r.killed:
		return errKilled
	case !goOn:
		return errStopping
	}
	return nil
}

// Kill has the running program end, if it is of a kind and has not written.
func (s *State) Kill(kind Kind) error {
	r := s.running
	switch {
	case r == nil:
		return engine.Error("NOTBUSY No scripts in execution right now.")
	case r.wrote:
		return engine.Error("UNKILLABLE Sorry the script already executed write commands against the dataset. " +
			"You can either wait the script termination or kill the server in a hard way using the SHUTDOWN NOSAVE command.")
	case r.program.interpreter.kind != kind:
		return r.program.interpreter.kind.busy()
	}
	r.killed = true
	return nil
}

// Activity describes a run to another client.
type Activity struct {
	Name    string
	Request [][]byte
	Elapsed time.Duration
}

// RunningFunction returns the function that is running, or nil. If a script is, the error is BUSY.
func (s *State) RunningFunction() (*Activity, error) {
	r := s.running
	switch {
	case r == nil:
		return nil, nil
	case r.program.interpreter.kind != Function:
		return nil, Script.busy()
	}
	return &Activity{r.program.Name, r.request, time.Since(r.started)}, nil
}
