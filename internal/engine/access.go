package engine

import "miniredisd/object"

// touch records a use of an entry.
func (c *Ctx) touch(o *object.Object) { o.SetAccess(c.access) }

// touchChanged records that a command has changed an entry, which may be new.
func (c *Ctx) touchChanged(k *Key) { k.SetAccess(c.access) }
