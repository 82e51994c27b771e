package config

import (
	"math"
	"slices"
)

const (
	maxDatabases = 1 << 16
	megabyte     = 1 << 20
)

// settings declares every setting, bound to its field of c.
func (c *Config) settings() table {
	return slices.Concat(
		c.serverSettings(), c.Process.settings(), c.Network.settings(), c.tlsSettings(), c.Security.settings(),
		c.Saving.settings(), c.Appending.settings(), c.Eviction.settings(), c.Compaction.settings(),
		c.Scripting.settings(), c.Messaging.settings(), c.Monitoring.settings(), c.Inspector.settings(),
		c.Encodings.settings(), c.Bloom.settings(), c.testingSettings(),
	)
}

func (c *Config) serverSettings() table {
	return table{
		{
			Name: "port", Default: "6379", Access: Immutable,
			Doc:   "The TCP port to listen on, or 0 for none; auto picks a free one, and prints the address as the only line of standard output.",
			value: port(&c.Port),
		},
		{
			Name: "bind", Default: "127.0.0.1 -::1", Access: Immutable,
			Doc:   "The addresses to listen on, where * is all of IPv4, ::* is all of IPv6, and a leading - skips one that is unavailable.",
			value: addresses(&c.Bind),
		},
		{
			Name: "dir", Default: ".", Access: Protected,
			Doc:   "The existing directory that the server's files belong in.",
			value: directory(&c.Dir),
		},
		{
			Name: "databases", Default: "16", Access: Immutable,
			Doc:   "How many databases SELECT can choose from.",
			value: integer(&c.Databases, 1, maxDatabases),
		},
		{
			Name: "hz", Default: "10",
			Doc:   "How many times a second background work such as expiry runs, from 1 to 500.",
			value: clamped(&c.Hz, 1, 500),
		},
		{
			Name: "maxclients", Default: "10000",
			Doc:   "How many clients may be connected at once, which is lowered at the start to fit the limit on open files.",
			value: integer(&c.MaxClients, 1, math.MaxUint32), verify: c.checkMaxClients,
		},
		{
			Name: "loglevel", Default: "notice",
			Doc:   "How much to log: debug, verbose, notice, warning or nothing.",
			value: choice(&c.LogLevel, LogDebug, LogVerbose, LogNotice, LogWarning, LogNothing),
		},
		{
			Name: "proto-max-bulk-len", Default: "512mb",
			Doc:   "The size of the largest argument, and of the largest string value.",
			value: memory(&c.ProtoMaxBulkLen, megabyte),
		},
		{
			Name: "client-query-buffer-limit", Default: "1gb",
			Doc:   "How much input may wait to be run before its client is disconnected.",
			value: memory(&c.ClientQueryBufferLimit, megabyte),
		},
		{
			Name: "client-output-buffer-limit", Default: "normal 1gb 0 0 replica 256mb 64mb 60 pubsub 32mb 8mb 60",
			Doc:   "For each class of client, the size of unsent replies that disconnects it at once, then a size and the seconds after which that does; 0 is no limit.",
			value: outputLimits(&c.OutputLimits),
		},
		{
			Name: "enable-debug-command", Default: "no", Access: Immutable,
			Doc:   "Who may use DEBUG, which can stall the server: no one, anyone (yes), or clients on this machine (local).",
			value: choice(&c.EnableDebugCommand, Nobody, Anyone, LocalOnly),
		},
	}
}
