package server

import "time"

// WithPatience returns options under which requests wait for d for their client to read.
func (o Options) WithPatience(d time.Duration) Options {
	o.patience = d
	return o
}
