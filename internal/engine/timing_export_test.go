package engine

// SharesSpan reports whether the next request would join the running call's span.
func (c *Ctx) SharesSpan() bool { return c.Engine.timing.goesOn() }
