package interop

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// linesOf starts redis-cli in a mode that never ends, and returns a function that gives its next line.
func linesOf(t *testing.T, s *server, args ...string) func() string {
	t.Helper()
	cmd := s.toolCommand(t, "redis-cli", args...)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The test's end has killed it.
	lines := bufio.NewScanner(output)
	return func() string {
		require.True(t, lines.Scan())
		return lines.Text()
	}
}

func TestCLIStat(t *testing.T) {
	s := startServer(t)
	s.run(t, "", "redis-cli", "MSET", "a", "1", "b", "2")
	next := linesOf(t, s, "--stat", "-i", "0.001") // Into a pipe, it prints only when its buffer is full.
	next()
	assert.Regexp(t, `^keys +mem +clients +blocked +requests +connections`, next())
	next()
	assert.Regexp(t, `^2 +[\d.]+[BKM] +[1-3] +0 +\d+ \(\+\d\) +\d+ *$`, next())
}

func TestCLILatency(t *testing.T) {
	assert.Regexp(t, `^\d+ \d+ [\d.]+ [1-9]\d*\n$`, startServer(t).run(t, "", "redis-cli", "--latency", "-i", "0.1"))
}

func TestCLIMonitor(t *testing.T) {
	s := startServer(t)
	next := linesOf(t, s, "MONITOR")
	require.Equal(t, "OK", next())
	s.run(t, "", "redis-cli", "SET", "k", "a\nb")
	assert.Regexp(t, `^\d+\.\d{6} \[0 127\.0\.0\.1:\d+\] "SET" "k" "a\\nb"$`, next())
}

func freeAddress(t *testing.T) (address, port string) {
	t.Helper()
	listener, port := listen(t)
	require.NoError(t, listener.Close())
	return net.JoinHostPort(host, port), port
}

// scrape returns the value of each series whose name starts with redis_, and each metric's type.
func scrape(t *testing.T, address string) (values map[string]float64, types map[string]string) {
	t.Helper()
	var text []byte
	require.Eventually(t, func() bool {
		response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get("http://" + address + "/metrics")
		if err != nil {
			return false
		}
		text, err = io.ReadAll(response.Body)
		return response.Body.Close() == nil && err == nil && response.StatusCode == http.StatusOK
	}, patience, pollInterval)

	values, types = map[string]float64{}, map[string]string{}
	for line := range strings.SplitSeq(string(text), "\n") {
		if words := strings.Fields(line); strings.HasPrefix(line, "# TYPE redis_") {
			types[words[2]] = words[3]
		} else if last := len(words) - 1; strings.HasPrefix(line, "redis_") {
			value, err := strconv.ParseFloat(words[last], 64)
			require.NoError(t, err)
			values[strings.Join(words[:last], " ")] = value
		}
	}
	return values, types
}

func TestMetricsAgreeWithRedisExporter(t *testing.T) {
	skipAgainstRedis(t)
	inspector, port := freeAddress(t)
	s := startLoaded(t, miniredisd, "--inspector-port", port, "--maxmemory", "1gb", "--appendonly", "yes", "--appendfsync", "always")
	s.run(t, "SET a 1\nSET b 2 EX 1000\nGET a\nGET c\nLPUSH a x\nSELECT 3\nSADD s m\nSAVE\n", "redis-cli")
	ours, ourTypes := scrape(t, inspector)
	require.EqualValues(t, 2, ours[`redis_db_keys{db="db0"}`])

	program, err := exec.LookPath("prometheus-redis-exporter")
	if err != nil {
		t.Skip("the rest needs Debian's package prometheus-redis-exporter")
	}
	address, _ := freeAddress(t)
	var log strings.Builder
	exporter := command(t, program, "-redis.addr", "redis://"+s.addr(), "-web.listen-address", address)
	exporter.Stderr = &log
	require.NoError(t, exporter.Start())
	theirs, theirTypes := scrape(t, address)
	require.NoError(t, exporter.Process.Kill())
	require.Error(t, exporter.Wait())
	assert.NotContains(t, log.String(), "level=error")
	assert.Contains(t, theirs, `redis_exporter_last_scrape_error{err=""}`)

	// Scraping changes these, or time does.
	moves := regexp.MustCompile(`cmd="(info|slowlog|latency|config|client|command)|cpu_|time_|uptime|avg_ttl|net_|_processed|connect|rss|mem_frag|slow|client`)
	// Debian's exporter is too old to have these.
	newer := regexp.MustCompile(`latencies_usec|pubsub_clients|watching_clients|pubsubshard|instance_info`)
	compared := 0
	for series, value := range ours {
		if newer.MatchString(series) || strings.Contains(series, "cmd=") && moves.MatchString(series) {
			continue
		}
		if _, ok := theirs[series]; assert.True(t, ok, series) && !moves.MatchString(series) {
			assert.Equal(t, theirs[series], value, series)
			compared++
		}
	}
	for name, kind := range ourTypes {
		if !newer.MatchString(name) {
			assert.Equal(t, theirTypes[name], kind, name)
		}
	}
	for series := range theirs {
		if _, ok := ours[series]; !ok && !strings.Contains(series, "cmd=") {
			t.Log("only the exporter has", series)
		}
	}
	assert.Greater(t, compared, 100)
	t.Log(compared, "series are equal")
}
