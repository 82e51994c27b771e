package config

// Scripting bounds Lua scripts.
type Scripting struct{}

func (*Scripting) settings() table { return nil }
