// Package version names this program and the Redis that it answers as.
package version

const (
	// Server is this program's version.
	Server = "0.2.0"

	// Redis is what HELLO and INFO report. Clients choose their commands by it, so it is the
	// version whose command set is the goal, although the replies follow Redis 8.8.
	Redis = "7.4.0"
)
