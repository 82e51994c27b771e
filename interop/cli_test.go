package interop

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A terminal is the user's side of a pseudo-terminal.
type terminal struct {
	t    *testing.T
	file *os.File
}

// typeUntil types keys, then reads the screen until it has shown each text in turn. If one never
// comes, the read ends when the program is killed for taking too long.
func (term terminal) typeUntil(keys string, texts ...string) {
	term.t.Helper()
	_, err := io.WriteString(term.file, keys)
	require.NoError(term.t, err)
	for _, text := range texts {
		var screen strings.Builder
		for !strings.HasSuffix(screen.String(), text) {
			_, err := io.CopyN(&screen, term.file, 1)
			require.NoError(term.t, err, "waiting for %q after %q", text, &screen)
		}
	}
}

func TestCLIInteractive(t *testing.T) {
	s := startServer(t)
	cli := s.toolCommand(t, "redis-cli")
	file, err := pty.StartWithSize(cli, &pty.Winsize{Rows: 24, Cols: 250})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, file.Close()) })
	term := terminal{t, file}
	const clearLine = "\x15"
	prompt := s.addr() + "> "

	term.typeUntil("", prompt)
	term.typeUntil("set ", "key value [", "NX|XX", "[GET]", "EX seconds|PX milliseconds", "KEEPTTL]")
	term.typeUntil("greeting hello\r", "OK\r\n", prompt)
	term.typeUntil("get greeting\r", "\"hello\"\r\n", prompt)
	term.typeUntil("mset ", "key value [key value ...]")
	term.typeUntil(clearLine+"memory usage ", "key [SAMPLES count]")

	// redis-cli falls back on a table of its own, so show that it has taken the server's.
	docs, err := s.client(t, 3).Do(t.Context(), "COMMAND", "DOCS", "get").Result()
	require.NoError(t, err)
	summary := toTree(docs).fields["get"].fields["summary"].text
	require.NotEmpty(t, summary)
	term.typeUntil(clearLine+"help get\r", summary, prompt)

	term.typeUntil("select 2\r", s.addr()+"[2]> ")
	term.typeUntil("quit\r", "\n")
	assert.NoError(t, cli.Wait())
}

func TestCLIProtocols(t *testing.T) {
	s := startServer(t)
	const commands = "CONFIG GET databases\nGET missing\n"
	assert.Equal(t, "1) \"databases\"\n2) \"16\"\n(nil)\n", s.run(t, commands, "redis-cli", "--no-raw"))
	assert.Equal(t, "1# \"databases\" => \"16\"\n(nil)\n", s.run(t, commands, "redis-cli", "--no-raw", "-3"))
}

func TestCLIPipeThenScan(t *testing.T) {
	const pairs = 10_000
	var input strings.Builder
	var inline []string
	for i := range pairs {
		fmt.Fprintf(&input, "SET inline:%d \"a value\"\r\n", i)
		fmt.Fprintf(&input, "*3\r\n$3\r\nSET\r\n$10\r\nresp:%05d\r\n$1\r\nv\r\n", i)
		inline = append(inline, fmt.Sprint("inline:", i))
	}
	s := startServer(t)
	assert.Contains(t, s.run(t, input.String(), "redis-cli", "--pipe"), fmt.Sprintf("errors: 0, replies: %d\n", 2*pairs))

	assert.Len(t, distinct(strings.Fields(s.run(t, "", "redis-cli", "--scan"))), 2*pairs)
	matching := s.run(t, "", "redis-cli", "--scan", "--pattern", "inline:*")
	assert.Equal(t, distinct(inline), distinct(strings.Fields(matching)))
}

// startWithEveryType starts a server that has a small and a large key of each of Redis's types.
func startWithEveryType(t *testing.T) *server {
	t.Helper()
	var input strings.Builder
	for name, size := range map[string]int{"small": 2, "large": 1000} {
		for i := range size {
			for _, format := range []string{
				"APPEND %[1]s:string x", "RPUSH %s:list e%d", "HSET %s:hash f%d v",
				"SADD %s:set m%d", "ZADD %s:zset 1 m%d", "XADD %s:stream * f %d",
			} {
				fmt.Fprintf(&input, format+"\r\n", name, i)
			}
		}
	}
	s := startServer(t)
	require.Contains(t, s.run(t, input.String(), "redis-cli", "--pipe"), "errors: 0,")
	return s
}

func TestCLIFindsLargeKeys(t *testing.T) {
	s := startWithEveryType(t)
	byLength, byMemory := s.run(t, "", "redis-cli", "--bigkeys"), s.run(t, "", "redis-cli", "--memkeys")
	client := s.client(t, 2)
	for kind, unit := range map[string]string{
		"string": "bytes", "list": "items", "hash": "fields", "set": "members", "zset": "members", "stream": "entries",
	} {
		key := "large:" + kind
		bytes, err := client.MemoryUsage(t.Context(), key).Result()
		require.NoError(t, err)
		assert.GreaterOrEqual(t, bytes, int64(1000), key)
		assert.Contains(t, byLength, fmt.Sprintf("%s found %q has 1000 %s\n", kind, key, unit))
		assert.Contains(t, byLength, fmt.Sprintf("2 %ss with 1002 %s", kind, unit))
		assert.Contains(t, byMemory, fmt.Sprintf("%s found %q has %d bytes\n", kind, key, bytes))
	}
}

// TestBenchmark runs all of redis-benchmark's default tests.
func TestBenchmark(t *testing.T) {
	for _, pipeline := range []string{"1", "16"} {
		t.Run("pipeline "+pipeline, func(t *testing.T) {
			s := startServer(t)
			report := s.run(t, "", "redis-benchmark", "-n", "1600", "-P", pipeline, "--csv")
			var rows []string
			for line := range strings.Lines(report) {
				name, _, _ := strings.Cut(line, ",")
				name, _, _ = strings.Cut(name, " (")
				rows = append(rows, strings.Trim(name, `"`))
			}
			assert.Equal(t, []string{
				"test", "PING_INLINE", "PING_MBULK", "SET", "GET", "INCR", "LPUSH", "RPUSH", "LPOP", "RPOP",
				"SADD", "HSET", "SPOP", "ZADD", "ZPOPMIN", "LPUSH", "LRANGE_100", "LRANGE_300", "LRANGE_500",
				"LRANGE_600", "MSET", "XADD",
			}, rows)

			count, err := s.client(t, 2).Get(t.Context(), "counter:__rand_int__").Int()
			require.NoError(t, err)
			assert.GreaterOrEqual(t, count, 1600)
		})
	}
}
