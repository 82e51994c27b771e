package config

// Eviction is the memory limit and how it is kept.
type Eviction struct{}

func (*Eviction) settings() table { return nil }
