package config

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"miniredisd/internal/process"
)

// Network says how clients are served, beyond the port and the addresses.
type Network struct {
	UnixSocket       string
	UnixSocketPerm   fs.FileMode // Zero leaves it to the umask.
	TCPBacklog       int
	TCPKeepAlive     int // In seconds. Zero is off.
	IdleTimeout      int // Likewise.
	IOThreads        int
	MaxMemoryClients Share
}

// A Share is a size in bytes, or else a percentage of maxmemory.
type Share struct{ Bytes, Percent int64 }

func (n *Network) settings() table {
	return table{
		{
			Name: "unixsocket", Default: "", Access: Immutable,
			Doc:   "The path of a Unix socket to listen on as well; a relative one is in dir.",
			value: text(&n.UnixSocket),
		},
		{
			Name: "unixsocketperm", Default: "0", Access: Immutable,
			Doc:   "The permissions of the Unix socket, in octal; 0 leaves them to the umask.",
			value: permissions(&n.UnixSocketPerm),
		},
		{
			Name: "tcp-backlog", Default: "4096", Access: Immutable,
			Doc:   "How many connections may wait to be accepted, up to the system's own limit; Windows always uses that.",
			value: integer(&n.TCPBacklog, 0, math.MaxInt32),
		},
		{
			Name: "tcp-keepalive", Default: "300",
			Doc:   "After how many seconds of silence a new connection is probed to see whether its client has vanished; 0 is never.",
			value: integer(&n.TCPKeepAlive, 0, math.MaxInt32),
		},
		{
			Name: "timeout", Default: "0",
			Doc:   "After how many idle seconds a client is disconnected, unless it is blocked, subscribed or monitoring; 0 is never.",
			value: integer(&n.IdleTimeout, 0, math.MaxInt32),
		},
		{
			Name: "maxmemory-clients", Default: "0",
			Doc:   "How much memory all clients' buffers may hold before the largest are disconnected, as a size or a percentage of maxmemory; 0 is no limit.",
			value: value{parse: n.MaxMemoryClients.parse, format: n.MaxMemoryClients.format},
		},
		{
			Name: "io-threads", Default: "1", Access: Immutable,
			Doc:   "How many event loops read, parse and write on Linux; commands still run one at a time.",
			value: integer(&n.IOThreads, 1, 128),
		},
	}
}

// ClientMemoryLimit returns maxmemory-clients in bytes, or 0 for no limit.
func (c *Config) ClientMemoryLimit() int64 {
	const least = 128 << 10 // so that a slip cannot lock out the client that would undo it
	limit := c.MaxMemoryClients.Bytes + int64(float64(c.MaxMemory)*float64(c.MaxMemoryClients.Percent)/100)
	if limit == 0 {
		return 0
	}
	return max(limit, least)
}

// RoomForClients returns the largest maxclients that leaves the server enough file descriptors.
func (c *Config) RoomForClients() int {
	const reserved, perLoop = 32, 2
	return process.DescriptorLimit() - reserved - perLoop*(c.IOThreads-1)
}

func (c *Config) checkMaxClients() error {
	if room := c.RoomForClients(); c.MaxClients > room {
		return fmt.Errorf("The operating system is not able to handle the specified number of clients, try with %d", room)
	}
	return nil
}

// InDir returns a path from a setting. As in Redis, a relative one starts from dir.
func (c *Config) InDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

func (s *Share) parse(word string) (err error) {
	*s = Share{}
	if digits, ok := strings.CutSuffix(word, "%"); ok {
		s.Percent, err = parseInteger(digits, 0, math.MaxInt64)
	} else {
		s.Bytes, err = ParseMemory(word, 0)
	}
	switch {
	case err != nil:
		return errors.New("argument must be a memory or percent value")
	case s.Percent > 100:
		return errors.New("percentage argument must be less or equal to 100")
	}
	return nil
}

func (s *Share) format() string {
	if s.Percent > 0 {
		return fmt.Sprintf("%d%%", s.Percent)
	}
	return strconv.FormatInt(s.Bytes, 10)
}

func permissions(field *fs.FileMode) value {
	return value{
		parse: func(word string) error {
			mode, err := strconv.ParseUint(word, 8, 9)
			if *field = fs.FileMode(mode); err != nil {
				return errors.New("argument must be an octal number between 0 and 777 inclusive")
			}
			return nil
		},
		format: func() string { return strconv.FormatUint(uint64(*field), 8) },
	}
}
