package config

// Bloom is the shape of a Bloom filter that is created without one being given.
type Bloom struct{}

func (b *Bloom) settings() table { return nil }
