package inspector

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"miniredisd/internal/config"
	"miniredisd/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// start returns the inspector of a new server, and a connection to that server.
func start(t *testing.T, flags ...string) (*Inspector, func(line string)) {
	t.Helper()
	flags = append([]string{"--port", "auto", "--bind", "127.0.0.1", "--inspector-port", "auto", "--dir", t.TempDir(), "--save", ""}, flags...)
	settings, err := config.ParseFlags(flags)
	require.NoError(t, err)
	i, err := Start(t.Context(), settings.Inspector, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(i.Close)
	s, err := server.Start(t.Context(), server.Options{Args: flags, MoreListeners: []net.Listener{i.Listener()}})
	require.NoError(t, err)
	conn, err := net.Dial("tcp", s.Addr())
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, conn.Close())
		assert.NoError(t, s.Stop(context.Background()))
	})
	return i, func(line string) {
		_, err := (&session{conn: conn}).do(strings.Fields(line)...)
		require.NoError(t, err, line)
	}
}

// get makes a request over the network. user is empty, or a name and password joined by a colon.
func get(t *testing.T, i *Inspector, path, user string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+i.Addr().String()+path, nil)
	require.NoError(t, err)
	if name, password, given := strings.Cut(user, ":"); given {
		request.SetBasicAuth(name, password)
	}
	request.Close = true
	response, err := new(http.Transport).RoundTrip(request)
	require.NoError(t, err)
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, response.StatusCode == http.StatusUnauthorized, response.Header.Get("WWW-Authenticate") != "")
	return response.StatusCode, string(text)
}

// handle gives the status of a request that is handed over with any host and origin.
func handle(i *Inspector, host, from string) int {
	request, response := httptest.NewRequest(http.MethodGet, "/healthz", nil), httptest.NewRecorder()
	request.Host, request.RemoteAddr = host, from
	i.http.Handler.ServeHTTP(response, request)
	return response.Code
}

func TestMetrics(t *testing.T) {
	i, do := start(t, "--slowlog-log-slower-than", "0", "--slowlog-max-len", "3", "--maxmemory", "100mb")
	for _, line := range []string{"SET a 1 EX 1000", "SET b 2", "GET a", "GET c", "SELECT 2", "SET a 1"} {
		do(line)
	}
	status, body := get(t, i, "/metrics", "")
	require.Equal(t, http.StatusOK, status, body)
	assert.Subset(t, strings.Split(body, "\n"), []string{
		"redis_up 1", "redis_connected_clients 2", "redis_memory_max_bytes 1.048576e+08", "redis_rdb_last_bgsave_status 1",
		"# TYPE redis_keyspace_hits_total counter", "redis_keyspace_hits_total 1", "redis_slowlog_length 3",
		`redis_db_keys{db="db0"} 2`, `redis_db_keys{db="db1"} 0`, `redis_db_keys{db="db2"} 1`, `redis_db_keys_expiring{db="db0"} 1`,
		`redis_commands_total{cmd="set"} 3`, `redis_latency_percentiles_usec_count{cmd="get"} 2`,
		`redis_commands_latencies_usec_bucket{cmd="set",le="+Inf"} 3`,
	})
	assert.Contains(t, body, "go_goroutines")
}

func TestCredentialsAndPermissions(t *testing.T) {
	i, do := start(t)
	do("ACL SETUSER scraper on >pw +info +ping")
	do("CONFIG SET requirepass hunter2")
	for _, path := range []string{"/metrics", "/healthz", "/debug/pprof/", "/debug/pprof/heap"} {
		scraper := http.StatusOK
		if strings.HasPrefix(path, "/debug") {
			scraper = http.StatusForbidden
		}
		for user, want := range map[string]int{
			"": http.StatusUnauthorized, "default:wrong": http.StatusUnauthorized, "scraper:hunter2": http.StatusUnauthorized,
			":hunter2": http.StatusOK, "default:hunter2": http.StatusOK, "scraper:pw": scraper,
		} {
			status, body := get(t, i, path, user)
			assert.Equal(t, want, status, "%s as %s: %.200s", path, user, body)
		}
	}
	status, _ := get(t, i, "/debug/pprof/cmdline", ":hunter2")
	assert.Equal(t, http.StatusNotFound, status)
}

func TestHostHeader(t *testing.T) {
	i, _ := start(t, "--inspector-hosts", "cache", "cache.internal")
	for _, host := range []string{"localhost", "LocalHost.:80", "127.0.0.1:8080", "[::1]:8080", "cache:9121", "cache.internal"} {
		assert.Equal(t, http.StatusOK, handle(i, host, "127.0.0.1:1"), host)
	}
	for _, host := range []string{"", "example.com", "localhost.example.com:80", "127.0.0.1.example.com"} {
		assert.Equal(t, http.StatusForbidden, handle(i, host, "127.0.0.1:1"), host)
	}
}

func TestProtectedModeGoesByTheHTTPClientsAddress(t *testing.T) {
	i, do := start(t)
	assert.Equal(t, http.StatusForbidden, handle(i, "localhost", "192.0.2.1:1"))
	do("CONFIG SET protected-mode no")
	assert.Equal(t, http.StatusOK, handle(i, "localhost", "192.0.2.1:1"))
}

func TestAFullServerIsUnhealthy(t *testing.T) {
	i, do := start(t)
	do("CONFIG SET maxclients 1")
	status, body := get(t, i, "/healthz", "")
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, body, "max number of clients")
}

func TestSessionsAreGivenBack(t *testing.T) {
	i, _ := start(t)
	for range 2 * maxSessions {
		require.Equal(t, http.StatusOK, handle(i, "localhost", "127.0.0.1:1"))
	}
}

func TestPortInUse(t *testing.T) {
	i, _ := start(t)
	port := i.Addr().(*net.TCPAddr).Port
	_, err := Start(t.Context(), config.Inspector{Bind: "127.0.0.1", Port: port}, slog.Default())
	assert.ErrorContains(t, err, "inspector-port")
	assert.ErrorContains(t, err, strconv.Itoa(port))
}

func TestThePublicPackagesLinkNoneOfThis(t *testing.T) {
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "miniredisd/server", "miniredisd/miniredis/...").Output()
	require.NoError(t, err)
	assert.Contains(t, string(packages), "miniredisd/internal/engine")
	assert.NotRegexp(t, "prometheus|protobuf|net/http|inspector", string(packages))
}
