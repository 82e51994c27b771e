package engine

import "miniredisd/internal/spec"

// ErrLoading is the reply to most commands while the data is being loaded.
const ErrLoading = Error("LOADING Redis is loading the dataset in memory")

// The gate stands between a request and its handler. It is usually open, which costs one branch.
type gate struct {
	watched bool
	loading bool
	refusal error // the reply to writes, if they cannot be kept
}

// SetLoading says whether the data is being loaded.
func (c *Ctx) SetLoading(on bool) {
	c.Engine.gate.loading = on
	c.Engine.updateGate()
}

// Loading reports whether the data is being loaded.
func (c *Ctx) Loading() bool { return c.Engine.gate.loading }

// RefuseWrites gives writes an error for a reply, or with nil lets them run again. PING gets the
// error too, so that monitors notice.
func (c *Ctx) RefuseWrites(reply error) {
	c.Engine.gate.refusal = reply
	c.Engine.updateGate()
}

func (e *Engine) updateGate() {
	e.gate.watched = e.gate.loading || e.gate.refusal != nil || e.snapshot.running != nil
}

// admit says whether a request may run, must be put off, or gets an error.
func (c *Ctx) admit(command *Command) (putOff bool, refusal error) {
	g, writes := &c.Engine.gate, command.Flags&spec.Write != 0
	switch {
	case g.loading && command.Flags&spec.Loading == 0:
		return false, ErrLoading
	case g.refusal != nil && (writes || command.FullName == "ping"):
		return false, g.refusal
	}
	return (writes || command.Tidies) && c.Snapshot() != nil && c.awaitsSnapshot(command), nil
}
