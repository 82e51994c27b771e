package server_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"miniredisd/server"
)

// dialEachLoop starts a server with several loops, and returns two connections to each.
func dialEachLoop(t *testing.T, flags ...string) (*server.Server, []*peer) {
	t.Helper()
	const loops = 3
	s := startServer(t, server.Options{}, append(flags, "--io-threads", strconv.Itoa(loops))...)
	peers := make([]*peer, 2*loops)
	for i := range peers {
		peers[i] = dial(t, s)
		peers[i].ping()
	}
	return s, peers
}

func TestLoopsRunOneCommandAtATime(t *testing.T) {
	const each = 2000
	flags := []string{"--appendonly", "yes", "--dir", t.TempDir()}
	s, peers := dialEachLoop(t, flags...)
	for _, p := range peers {
		p.send(strings.Repeat("INCR n\r\n", each))
	}
	seen := map[string]bool{}
	for _, p := range peers {
		for range each {
			seen[p.line()] = true
		}
	}
	assert.Len(t, seen, each*len(peers))
	stopServer(t, s)
	dial(t, startServer(t, server.Options{}, flags...)).exchange("GET n\r\n", bulk(strconv.Itoa(len(seen))))
}

func TestLoopsWakeEachOther(t *testing.T) {
	_, peers := dialEachLoop(t)
	for i, p := range peers[1:] { // A relay, which the first starts.
		p.send(fmt.Sprintf("BLPOP %d 0\r\nRPUSH %d baton\r\n", i, i+1))
	}
	peers[0].awaitInfo("blocked_clients", len(peers)-1)
	peers[0].exchange("RPUSH 0 baton\r\nBLPOP 5 0\r\n", ":1\r\n*2\r\n"+bulk("5")+bulk("baton"))
	peers[0].exchange("CLIENT KILL TYPE normal\r\n", ":5\r\n")
	for _, p := range peers[1:] {
		p.expectCutOff()
	}
}

func TestAScriptOverrunsOnAnyLoop(t *testing.T) {
	s, peers := dialEachLoop(t, "--busy-reply-threshold", "1")
	overrun := func(p, other *peer) {
		p.send(request("EVAL", "while true do end", "0"))
		eventually(t, "the server is busy", func() bool {
			other.send("PING\r\n")
			return strings.HasPrefix(other.line(), "-BUSY")
		})
	}
	for i, p := range peers[:3] {
		overrun(p, peers[i+3]) // on the same loop
		late := dial(t, s)
		late.exchange("SCRIPT KILL\r\n", "+OK\r\n")
		assert.Contains(t, p.line(), "killed")
	}
	overrun(peers[1], peers[0])
	peers[2].send("SHUTDOWN NOSAVE\r\n")
	for _, p := range peers {
		p.expectCutOff()
	}
}
