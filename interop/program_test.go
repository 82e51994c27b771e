package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func skipAgainstRedis(t *testing.T) {
	t.Helper()
	if againstRedis() {
		t.Skip("this is about miniredisd's own messages")
	}
}

func TestHelp(t *testing.T) {
	skipAgainstRedis(t)
	output, err := command(t, miniredisd, "--help").Output()
	require.NoError(t, err)
	for _, flag := range []string{"--port", "--bind", "--dir", "--save", "--version"} {
		assert.Contains(t, string(output), flag)
	}
}

func TestVersion(t *testing.T) {
	skipAgainstRedis(t)
	output, err := command(t, miniredisd, "--version").Output()
	require.NoError(t, err)
	assert.Regexp(t, `^miniredisd .+\n$`, string(output))
}

// requireRefusal checks that miniredisd fails to start, with one line that names the cause.
func requireRefusal(t *testing.T, cause string, flags []string) {
	t.Helper()
	output, err := command(t, miniredisd, flags...).CombinedOutput()
	var exit *exec.ExitError
	require.ErrorAs(t, err, &exit)
	assert.Positive(t, exit.ExitCode())
	assert.Regexp(t, `^.+\n$`, string(output))
	assert.Contains(t, string(output), cause)
}

func TestPortInUse(t *testing.T) {
	skipAgainstRedis(t)
	listener, port := listen(t)
	requireRefusal(t, port, serverFlags(t, port))
	require.NoError(t, listener.Close())
}

func TestBadSettings(t *testing.T) {
	skipAgainstRedis(t)
	for _, bad := range [][]string{
		{"--no-such-setting", "1"},
		{"--port", "70000"},
		{"--databases", "many"},
		{"--databases", "1", "2"},
		{"--hz"},
		{"--loglevel", "loud"},
		{"--dir", filepath.Join(t.TempDir(), "missing")},
	} {
		setting := strings.TrimPrefix(bad[0], "--")
		t.Run(setting, func(t *testing.T) {
			listener, port := listen(t)
			require.NoError(t, listener.Close())
			requireRefusal(t, setting, append(serverFlags(t, port), bad...))
		})
	}
}

func TestSignalsEndItCleanly(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
		t.Run(signal.String(), func(t *testing.T) {
			s := startServer(t)
			require.NoError(t, s.client(t, 3).Ping(t.Context()).Err()) // This connection stays open.
			require.NoError(t, s.process.Signal(signal))
			assert.NoError(t, s.wait())
		})
	}
}

func TestShutdownEndsItCleanly(t *testing.T) {
	for _, line := range []string{"SHUTDOWN", "SHUTDOWN NOSAVE NOW FORCE"} {
		t.Run(line, func(t *testing.T) {
			s := startServer(t)
			assert.Empty(t, s.run(t, "", "redis-cli", strings.Fields(line)...))
			assert.NoError(t, s.wait())
		})
	}
}
