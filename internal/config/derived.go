package config

// The server replaces some settings with what it works out as it starts: the ports that it got, the
// clients that it has descriptors for, and in test mode no save points and file names of its own.
// Those hold for one run, so Rewrite saves what was asked for in their place.

// noteAsked remembers those settings, before any is replaced.
func (c *Config) noteAsked() {
	settings := c.settings()
	for _, name := range []string{"port", "tls-port", "maxclients", "save", "dbfilename", "appenddirname"} {
		c.asked = append(c.asked, Pair{name, settings.find(name).value.format()})
	}
}

// asAsked returns the settings without what the server worked out.
func (c *Config) asAsked() table {
	asked := *c
	settings := asked.settings()
	for _, pair := range c.asked {
		_ = settings.find(pair.Name).setText(pair.Value) // It had that value before.
	}
	return settings
}
