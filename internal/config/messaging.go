package config

// Messaging says what clients are told of changes.
type Messaging struct{}

func (*Messaging) settings() table { return nil }
