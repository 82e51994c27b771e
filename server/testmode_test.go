package server_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/server"
)

func TestSeedRepeatsEveryChoiceAndOrder(t *testing.T) {
	play := func(seed int) string {
		p := dial(t, startServer(t, server.Options{}, "--test-mode", "yes"))
		for i := range 600 { // Past the compact encodings, and before the seed.
			p.exchange(fmt.Sprintf("SADD s m%d\r\nHSET h f%[1]d v\r\nSET k%[1]d v\r\n", i), ":1\r\n:1\r\n+OK\r\n")
		}
		p.exchange(fmt.Sprintf("TESTING SEED %d\r\n", seed), "+OK\r\n")
		p.send("KEYS *\r\nSCAN 0\r\nSMEMBERS s\r\nHGETALL h\r\nRANDOMKEY\r\nSRANDMEMBER s 5\r\nHRANDFIELD h 5\r\nSPOP s 5\r\n" +
			request("EVAL", "return 'lua' .. math.random(1e9)", "0") + "PING\r\n")
		var replies strings.Builder
		for line := p.line(); line != "+PONG"; line = p.line() {
			replies.WriteString(line + " ")
		}
		return replies.String()
	}
	choices, lua, _ := strings.Cut(play(1), "lua")
	require.Equal(t, choices+"lua"+lua, play(1))
	otherChoices, otherLua, _ := strings.Cut(play(2), "lua")
	assert.NotEqual(t, choices, otherChoices)
	assert.NotEqual(t, lua, otherLua)
}

func TestAdvanceExpiresEverythingBeforeItReplies(t *testing.T) {
	p := dial(t, startServer(t, server.Options{}, "--test-mode", "yes"))
	p.exchange("TESTING CLOCK FREEZE\r\n", "+OK\r\n")
	p.exchange(request("EVAL", "for i = 1, 20000 do redis.call('SET', i, 'v', 'PX', i) end return 1", "0"), ":1\r\n")
	p.exchange("TESTING CLOCK ADVANCE 1\r\nDBSIZE\r\n", "+OK\r\n:19999\r\n")
	p.exchange("TESTING CLOCK ADVANCE 14999\r\nDBSIZE\r\n", "+OK\r\n:5000\r\n")
}

func TestDelayLastsAtLeastItsTime(t *testing.T) {
	p := dial(t, startServer(t, server.Options{}, "--test-mode", "yes"))
	p.exchange("TESTING FAULT DELAY 20\r\n", "+OK\r\n")
	start := time.Now()
	p.exchange("INCR n\r\nINCR n\r\n", ":1\r\n:2\r\n")
	assert.GreaterOrEqual(t, time.Since(start), 40*time.Millisecond)
}

func TestFaultsAndCheckpointsAreBounded(t *testing.T) {
	p := dial(t, startServer(t, server.Options{}, "--test-mode", "yes"))
	for i := range 1000 {
		p.exchange(fmt.Sprintf("TESTING FAULT DROP\r\nTESTING CHECKPOINT %d\r\n", i), "+OK\r\n+OK\r\n")
	}
	p.exchange("TESTING FAULT DROP\r\n", "-ERR there are 1000 faults already: remove them with TESTING FAULT CLEAR\r\n")
	p.exchange("TESTING CHECKPOINT more\r\n", "-ERR there are 1000 checkpoints already: free some with TESTING FORGET\r\n")
	p.exchange("TESTING CHECKPOINT 0\r\n", "+OK\r\n")
}

func TestRollbackReachesTheAOF(t *testing.T) {
	flags := []string{"--dir", t.TempDir(), "--test-mode", "yes", "--appendonly", "yes"}
	s := startInWorkingFolder(t, flags...)
	dial(t, s).exchange("SET a old\r\nTESTING CHECKPOINT c\r\nSET a new\r\nSET b new\r\nTESTING ROLLBACK c\r\nSET c later\r\n",
		strings.Repeat("+OK\r\n", 6))
	stopServer(t, s)
	dial(t, startInWorkingFolder(t, flags...)).exchange("MGET a b c\r\n", "*3\r\n"+bulk("old")+"$-1\r\n"+bulk("later"))
}

// startInWorkingFolder starts a server with a free port, and no other flag but these.
func startInWorkingFolder(t *testing.T, flags ...string) *server.Server {
	t.Helper()
	s, err := server.Start(t.Context(), server.Options{Args: append(flags, "--port", "auto")})
	require.NoError(t, err)
	t.Cleanup(func() { stopServer(t, s) })
	return s
}

func TestTestModeKeepsOffADumpThatItWasNotGiven(t *testing.T) {
	t.Chdir(t.TempDir())
	owner := startInWorkingFolder(t)
	dial(t, owner).exchange("SET precious v\r\nSAVE\r\n", "+OK\r\n+OK\r\n")
	dump, err := os.ReadFile("dump.rdb")
	require.NoError(t, err)

	quiet := startInWorkingFolder(t, "--save", "", "--test-mode", "yes")
	dial(t, quiet).exchange("DBSIZE\r\nSET k v\r\n", ":0\r\n+OK\r\n")
	stopServer(t, quiet)
	files, err := os.ReadDir(".")
	require.NoError(t, err)
	for _, file := range files {
		assert.Contains(t, file.Name(), "dump.rdb")
	}

	for range 2 {
		dial(t, startInWorkingFolder(t, "--test-mode", "yes")).exchange("DBSIZE\r\nSAVE\r\n", ":0\r\n+OK\r\n")
	}
	after, err := os.ReadFile("dump.rdb")
	require.NoError(t, err)
	assert.Equal(t, dump, after)

	stopServer(t, owner)
	for _, asked := range []string{"--test-mode yes --dbfilename dump.rdb", "--save 60 1 --test-mode yes", "--test-mode yes --save 60 1"} {
		s := startInWorkingFolder(t, strings.Fields(asked)...)
		p := dial(t, s)
		p.exchange("EXISTS precious\r\n", ":1\r\n")
		points := ""
		if strings.Contains(asked, "--save") {
			points = "60 1"
		}
		p.exchange("CONFIG GET save\r\n", "*2\r\n"+bulk("save")+bulk(points))
		stopServer(t, s)
	}
}

func TestAutoPortIsReported(t *testing.T) {
	s := startInWorkingFolder(t, "--test-mode", "yes")
	_, port, err := net.SplitHostPort(s.Addr())
	require.NoError(t, err)
	dial(t, s).exchange("CONFIG GET port\r\n", "*2\r\n"+bulk("port")+bulk(port))
}
