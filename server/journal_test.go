package server_test

import (
	"bytes"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/server"
)

// A slowDisk is a journal whose flushes take time, and can fail.
type slowDisk struct {
	mu             sync.Mutex
	recorded, safe []string
	flushes        int
	failure        error
}

func (d *slowDisk) Record(_ int, args [][]byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.recorded = append(d.recorded, string(bytes.Join(args, []byte(" "))))
}

func (d *slowDisk) Flush() error {
	time.Sleep(10 * time.Millisecond) // A reply that did not wait would get there first.
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.flushes++; d.failure == nil {
		d.safe = d.recorded
	}
	return d.failure
}

func (d *slowDisk) state() (safe []string, flushes int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.safe, d.flushes
}

func (d *slowDisk) fail(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.failure = err
}

func (d *slowDisk) holds(t *testing.T, commands ...string) {
	t.Helper()
	safe, _ := d.state()
	require.Equal(t, commands, safe)
}

func startWithSlowDisk(t *testing.T, options server.Options) (*server.Server, *slowDisk) {
	t.Helper()
	s, disk := startServer(t, options), new(slowDisk)
	s.SetJournal(disk)
	return s, disk
}

func TestNoReplyLeavesBeforeTheJournalIsFlushed(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s, disk := startWithSlowDisk(t, options)
		writer, other := dial(t, s), dial(t, s)
		writer.exchange("SET k v\r\n", "+OK\r\n")
		disk.holds(t, "SET k v")

		writer.send("DEL k\r\n")
		eventually(t, "the reader sees the write", func() bool {
			other.send("EXISTS k\r\n")
			return other.line() == ":0"
		})
		disk.holds(t, "SET k v", "DEL k")
		writer.expect(":1\r\n")

		other.send("BLPOP queue 0\r\n")
		writer.awaitInfo("blocked_clients", 1)
		writer.send("RPUSH queue a\r\n")
		other.expect(popped("queue", "a"))
		disk.holds(t, "SET k v", "DEL k", "RPUSH queue a", "lpop queue")
	})
}

func TestClientsShareFlushes(t *testing.T) {
	const clients = 30
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s, disk := startWithSlowDisk(t, options)
		var peers []*peer
		for range clients {
			p := dial(t, s)
			p.ping()
			peers = append(peers, p)
		}
		for _, p := range peers {
			p.send("SET k v\r\n")
		}
		for _, p := range peers {
			p.expect("+OK\r\n")
		}
		safe, flushes := disk.state()
		assert.Len(t, safe, clients)
		assert.Less(t, flushes, clients)
	})
}

func TestAFailedFlushCutsOffWritersAndSparesReaders(t *testing.T) {
	const refusal = "-MISCONF Errors writing to the AOF file: disk full\r\n"
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s, disk := startWithSlowDisk(t, options)
		writer, waiter, reader := dial(t, s), dial(t, s), dial(t, s)
		reader.exchange("PFADD visitors a\r\n", ":1\r\n")
		waiter.send("BLPOP queue 0\r\n")
		reader.awaitInfo("blocked_clients", 1)

		disk.fail(errors.New("disk full"))
		writer.exchange("RPUSH queue a b\r\nPING\r\n", refusal)
		writer.expectEnd()
		waiter.expect(refusal)
		waiter.expectEnd()
		reader.exchange("LLEN queue\r\nPFCOUNT visitors\r\n", ":1\r\n:1\r\n")

		disk.fail(nil)
		reader.exchange("DEL queue\r\n", ":1\r\n")
		disk.holds(t, "PFADD visitors a", "RPUSH queue a b", "lpop queue", "PFCOUNT visitors", "DEL queue")
	})
}
