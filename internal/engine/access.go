package engine

import "miniredisd/object"

// Meter returns what keeps and reads the access field of every entry.
func (e *Engine) Meter() *object.Meter { return &e.evicting.meter }

// touch records a use of an entry.
func (c *Ctx) touch(o *object.Object) {
	if !c.noTouch {
		c.Engine.evicting.meter.Used(o)
	}
}

// touchChanged records that a command has changed an entry, which may be new.
func (c *Ctx) touchChanged(k *Key) {
	v := &c.Engine.evicting
	if v.meter.Measure() != object.Place {
		v.meter.Changed(&k.Object)
	} else if k.Unqueued() {
		v.created++
		k.Enqueue(v.created)
	}
}
