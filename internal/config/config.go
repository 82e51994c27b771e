// Package config holds the server's settings.
//
// A setting is a field of [Config] and a declaration in settings.go. Files, flags,
// CONFIG GET, CONFIG SET and the help text all work from the declarations, so
// they cannot disagree. The rest of the server just reads the fields.
package config

import (
	"log/slog"
	"math"
)

// Config is the value of every setting. A copy is independent of the original,
// as changing a setting replaces a slice and never writes into it.
type Config struct {
	// File is the absolute path of the configuration file, if there is one.
	File string
	// Ignored names the settings that were given, and that only Redis or Valkey has.
	Ignored []string
	asked   []Pair // see derived.go

	Port int // or AutoPort
	// Bind lists addresses. One that starts with "-" may be unavailable; "*" is
	// every IPv4 address and "::*" every IPv6 address.
	Bind                   []string
	Dir                    string // An absolute path.
	Databases              int
	Hz                     int
	MaxClients             int
	LogLevel               LogLevel
	ProtoMaxBulkLen        int64
	ClientQueryBufferLimit int64
	OutputLimits           OutputLimits
	EnableDebugCommand     Permission
	TestMode               bool
	TLS                    TLS
	Network
	Process
	Security
	Saving
	Appending
	Encodings
	Eviction
	Compaction
	Scripting
	Messaging
	Monitoring
	Bloom     Bloom
	Inspector Inspector
}

// Default returns the settings of a server started with no flags.
func Default() Config {
	var c Config
	for _, s := range c.settings() {
		if s.Access != Directive {
			// Only dir can fail, if the working directory is gone. It then stays empty.
			_ = s.setText(s.Default)
		}
	}
	return c
}

// OutputLimits bounds the unsent replies of each class of client.
type OutputLimits struct {
	Normal, Replica, PubSub OutputLimit
}

// An OutputLimit disconnects a client whose unsent replies reach Hard bytes, or
// stay at Soft bytes or more for SoftSeconds. A size of 0 is no limit.
type OutputLimit struct {
	Hard, Soft  int64
	SoftSeconds int64
}

// A Permission says who may use a dangerous command.
type Permission string

// The permissions.
const (
	Nobody    Permission = "no"
	Anyone    Permission = "yes"
	LocalOnly Permission = "local" // clients on this machine
)

// LogLevel is the least important kind of message to log.
type LogLevel string

// The log levels, from most talkative to least.
const (
	LogDebug   LogLevel = "debug"
	LogVerbose LogLevel = "verbose"
	LogNotice  LogLevel = "notice"
	LogWarning LogLevel = "warning"
	LogNothing LogLevel = "nothing"
)

// Level implements [slog.Leveler].
func (l LogLevel) Level() slog.Level {
	switch l {
	case LogDebug:
		return slog.LevelDebug - 4
	case LogVerbose:
		return slog.LevelDebug
	case LogWarning:
		return slog.LevelWarn
	case LogNothing:
		return math.MaxInt32
	default:
		return slog.LevelInfo
	}
}
