package miniredis_test

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"miniredisd/miniredis"
)

func TestCloseLeavesNothingAndKeepsTheData(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // A finalizer would hide a leaked descriptor.
	miniredis.RunT(t).Close()                        // The runtime opens its poller once.
	descriptors := func() int {
		open, _ := os.ReadDir("/proc/self/fd") // Other systems count none.
		return len(open)
	}
	before, others := descriptors(), goleak.IgnoreCurrent()

	m := miniredis.RunT(t)
	addr := m.Addr()
	idle, blocked, subscribed, scripted := connect(t, m), connect(t, m), connect(t, m), connect(t, m)
	require.Equal(t, "OK", idle.do("SET k v EX 100"))
	subscribed.do("SUBSCRIBE news")
	idle.do("CONFIG SET busy-reply-threshold 1")
	blocked.send("BLPOP none 0")
	scripted.send(`EVAL "while true do end" 0`)
	for !strings.Contains(idle.do("PING"), "BUSY") {
		runtime.Gosched()
	}

	m.Close()
	for _, c := range []*client{idle, blocked, subscribed} {
		assert.Contains(t, c.read(), "error")
		require.NoError(t, c.Close())
	}
	require.NoError(t, scripted.Close())
	goleak.VerifyNone(t, others)
	assert.Equal(t, before, descriptors())
	assert.Error(t, m.Ctx.Err())
	m.CheckGet(t, "k", "v")

	require.NoError(t, m.Restart())
	assert.Equal(t, addr, m.Addr())
	assert.Equal(t, "100", connect(t, m).do("TTL k"))
	assert.Equal(t, []int{1, 1}, []int{m.CommandCount(), m.TotalConnectionCount()})
	assert.Error(t, m.Restart(), "it is running")
}

func TestRestartAfterShutdown(t *testing.T) {
	m := miniredis.RunT(t)
	c := connect(t, m)
	c.do("SET k v")
	assert.Equal(t, "error: EOF", c.do("SHUTDOWN"))
	require.NoError(t, m.Restart())
	assert.Equal(t, "v", connect(t, m).do("GET k"))
}

func TestTLSLastsThroughRestart(t *testing.T) {
	web := httptest.NewTLSServer(nil) // for its certificate
	defer web.Close()
	m, err := miniredis.RunTLS(&tls.Config{Certificates: web.TLS.Certificates})
	require.NoError(t, err)
	defer m.Close()
	m.Close()
	require.NoError(t, m.Restart())

	conn, err := tls.Dial("tcp", net.JoinHostPort(m.Host(), m.Port()), web.Client().Transport.(*http.Transport).TLSClientConfig)
	require.NoError(t, err)
	assert.Equal(t, "PONG", newClient(conn).do("PING"))
	require.NoError(t, conn.Close())
}

func TestWritesNoFile(t *testing.T) {
	c := connect(t, miniredis.RunT(t))
	for _, line := range []string{"SAVE", "BGSAVE", "BGREWRITEAOF", "CONFIG SET appendonly yes", `CONFIG SET save "1 1"`} {
		assert.Contains(t, c.do(line), "this server keeps no files", line)
	}
	assert.Equal(t, "OK", c.do(`CONFIG SET save "" appendonly no`))
	assert.Equal(t, "error: EOF", c.do("SHUTDOWN SAVE"))
	assert.NoFileExists(t, "dump.rdb")
}

func TestInParallel(t *testing.T) {
	shared := miniredis.RunT(t)
	t.Run("all", func(t *testing.T) {
		for i := range 16 {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				own := miniredis.RunT(t)
				mine, theirs := connect(t, own), connect(t, shared)
				for range 20 {
					mine.do("INCR n")
					theirs.do("INCR n")
					_, err := shared.Incr("n", 1)
					require.NoError(t, err)
					shared.FastForward(time.Second)
				}
				own.CheckGet(t, "n", "20")
			})
		}
	})
	shared.CheckGet(t, "n", "640")
}

func TestCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		c := connect(t, m)
		require.NoError(t, m.Set("k", "v"))
		defer m.NewSubscriber().Close()
		for _, line := range []string{"NOSUCH", "MULTI", "GET k", "EXEC", `EVAL "return redis.call('get', 'k')" 0`} {
			c.do(line)
		}
		connect(t, m).send("BLPOP none 0")
		synctest.Wait()
		assert.Equal(t, 6, m.CommandCount())
		require.NoError(t, c.Close())
		synctest.Wait()
		assert.Equal(t, []int{1, 2}, []int{m.CurrentConnectionCount(), m.TotalConnectionCount()})
	})
}

func TestPipelineInMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, value := connect(t, offline(t)), strings.Repeat("x", 10_000)
		c.send(slices.Repeat([]string{"ECHO " + value}, 1500)...) // more than both buffers hold
		for range 1500 {
			require.Equal(t, value, c.read())
		}
	})
}

func TestListingsAreSorted(t *testing.T) {
	m := offline(t)
	c := connect(t, m)
	connect(t, m).do("SUBSCRIBE z b m a")
	c.do("SADD s z 10 9 a")
	c.do("HSET h z 1 b 2 novalues 0")
	for line, want := range map[string]string{
		"KEYS *": "[h s]", "SCAN 0": "[0 [h s]]", "SMEMBERS s": "[10 9 a z]", "SSCAN s 0": "[0 [10 9 a z]]",
		"HGETALL h": "[b 2 novalues 0 z 1]", "HKEYS h": "[b novalues z]", "HVALS h": "[0 1 2]", "HGETALL none": "[]",
		"HSCAN h 0": "[0 [b 2 novalues 0 z 1]]", "HSCAN h 0 NOVALUES": "[0 [b novalues z]]",
		"HSCAN h 0 MATCH novalues": "[0 [novalues 0]]", "HSCAN none 0": "[0 []]", "PUBSUB CHANNELS": "[a b m z]",
		`EVAL "redis.setresp(3) return redis.call('hkeys', 'h')" 0`: "[b novalues z]",
	} {
		assert.Equal(t, want, c.do(line), line)
	}
}

func TestImportsFewModulesAndNoCgo(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{if $.CgoFiles}}+cgo{{end}}{{end}}", ".")
	out, err := list.Output()
	require.NoError(t, err)
	assert.Subset(t, []string{
		"miniredisd", "github.com/cespare/xxhash/v2", "golang.org/x/sys", "golang.org/x/text", "github.com/yuin/gopher-lua",
		"github.com/tidwall/redcon", "github.com/tidwall/btree", "github.com/tidwall/match",
	}, strings.Fields(string(out)))
}
