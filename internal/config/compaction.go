package config

// Compaction says when sparse pages are emptied.
type Compaction struct{}

func (*Compaction) settings() table { return nil }
