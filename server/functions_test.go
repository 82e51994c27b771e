package server_test

import (
	"fmt"
	"io"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs/vfstest"
	"miniredisd/server"
)

func loadLibrary(name, body string) string {
	return request("FUNCTION", "LOAD", "REPLACE", "#!lua name="+name+"\n"+body)
}

// returning returns Lua that registers a function with a constant result.
func returning(name string, n int) string {
	return fmt.Sprintf("redis.register_function('%s', function() return %d end) ", name, n)
}

// define loads a library of one function.
func (p *peer) define(library, function string, n int) {
	p.t.Helper()
	p.exchange(loadLibrary(library, returning(function, n)), bulk(library))
}

// payload returns a reply that is one string, of any bytes.
func (p *peer) payload(command string) string {
	p.t.Helper()
	size, err := strconv.Atoi(p.ask(command)[1:])
	require.NoError(p.t, err)
	reply := make([]byte, size+len("\r\n"))
	_, err = io.ReadFull(p.in, reply)
	require.NoError(p.t, err)
	return string(reply[:size])
}

func (p *peer) libraries() string { return p.payload("FUNCTION DUMP") }

func TestFunctionsSurviveInTheAOFAndBothKindsOfBase(t *testing.T) {
	for _, preamble := range []string{"yes", "no"} {
		files, dir := vfstest.New(), t.TempDir()
		_, p := mustStartLogging(t, files, dir, "--aof-use-rdb-preamble", preamble)
		survive := func() {
			t.Helper()
			want := p.libraries()
			s, next := mustStartLogging(t, files.AfterKill(), dir)
			require.Equal(t, want, next.libraries())
			stopServer(t, s)
			p.exchange("DEBUG LOADAOF\r\nFCALL f 0\r\n", "+OK\r\n:2\r\n")
			require.Equal(t, want, p.libraries())
		}
		p.define("flushed", "f", 1)
		payload := p.libraries()
		p.exchange("FUNCTION FLUSH\r\n", "+OK\r\n")
		p.define("kept", "f", 2)
		p.define("deleted", "g", 3)
		p.expectError(request("FUNCTION", "RESTORE", payload), "ERR Function f already exists")
		survive()

		p.exchange("BGREWRITEAOF\r\nFUNCTION DELETE deleted\r\n", rewriteStarted+"+OK\r\n")
		p.awaitRewrite()
		survive()
	}
}

func TestADumpHasTheFunctionsOfItsInstant(t *testing.T) {
	files, dir := vfstest.New(), t.TempDir()
	_, p := mustStartSaving(t, files, dir, "--hz", "500")
	p.define("lib", "f", 1)
	require.Equal(t, 1, p.info("rdb_changes_since_last_save"))
	p.exchange("BGSAVE\r\n"+loadLibrary("lib", returning("f", 2)), "+Background saving started\r\n"+bulk("lib"))
	p.awaitInfo("rdb_bgsave_in_progress", 0)
	require.Equal(t, 1, p.info("rdb_changes_since_last_save"))
	p.exchange("DEBUG RELOAD NOSAVE\r\nFCALL f 0\r\n", "+OK\r\n:1\r\n")

	p.exchange("FLUSHALL\r\n", "+OK\r\n")
	_, next := mustStartSaving(t, files.AfterKill(), dir)
	next.exchange("FCALL f 0\r\n", ":1\r\n")
}

func TestFunctionRestoreAddsAllOrNothing(t *testing.T) {
	p := dial(t, startServer(t, server.Options{}))
	p.define("a", "f", 1)
	p.define("b", "g", 2)
	payload := p.libraries()
	restore := func(policy string) string { return request("FUNCTION", "RESTORE", payload, policy) }

	p.exchange("FUNCTION DELETE a\r\nSET k v\r\n", "+OK\r\n+OK\r\n")
	p.define("b", "h", 3)
	p.define("c", "g", 4)
	before := p.libraries()
	p.expectError(restore("APPEND"), "ERR Library b already exists")
	p.expectError(restore("REPLACE"), "ERR Function g already exists")
	p.expectError(restore("MERGE"), "ERR Wrong restore policy")
	p.expectError(request("FUNCTION", "RESTORE", payload[1:], "FLUSH"), "ERR DUMP payload version or checksum are wrong")
	p.expectError(request("FUNCTION", "RESTORE", p.payload("DUMP k"), "FLUSH"), "ERR given type is not a function")
	cutShort := payload[:20] + "\x0b\x00" + string(make([]byte, 8)) // A checksum of zero is not checked.
	p.expectError(request("FUNCTION", "RESTORE", cutShort, "FLUSH"), "ERR Failed loading library payload")
	require.Equal(t, before, p.libraries())

	p.define("c", "i", 5)
	p.exchange(restore("REPLACE")+"FCALL g 0\r\nFCALL i 0\r\nFCALL h 0\r\n", "+OK\r\n:2\r\n:5\r\n-ERR Function not found\r\n")
	p.exchange(restore("FLUSH"), "+OK\r\n")
	require.Equal(t, payload, p.libraries())
}
