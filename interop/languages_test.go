package interop

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// installed is where the Makefile puts what Java and Python need.
const installed = "../bin/interop"

func TestJava(t *testing.T) {
	classes := installed + "/java/classes"
	runScenarios(t, "java", 6, // One that the scenarios share, and five for Redlock.
		"java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", // A short run is all start-up.
		"-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
		"-cp", classes+string(filepath.ListSeparator)+installed+"/java/lib/*",
		"org.junit.platform.console.ConsoleLauncher", "execute", "--scan-classpath", classes,
		"--fail-if-no-tests", "--disable-banner", "--disable-ansi-colors",
		"--config=junit.jupiter.execution.timeout.default=2m",
		"--config=junit.jupiter.execution.parallel.enabled=true",
		"--config=junit.jupiter.execution.parallel.mode.default=concurrent",
		"--config=junit.jupiter.execution.parallel.config.strategy=fixed",
		"--config=junit.jupiter.execution.parallel.config.fixed.parallelism=8",
	)
}

func TestNode(t *testing.T) {
	runScenarios(t, "node", 1, "node", "--test", "--test-reporter=spec", "--test-timeout=120000", "--test-force-exit",
		"node/ioredis.test.js", "node/redis.test.js", "node/bullmq.test.js")
}

func TestPython(t *testing.T) {
	runScenarios(t, "python", 1, installed+"/python/bin/python", "-m", "unittest", "discover", "--verbose", "-s", "python")
}

// runScenarios installs a language's libraries, starts some servers, and runs that language's own
// test runner, which finds their ports in INTEROP_PORTS.
func runScenarios(t *testing.T, language string, servers int, runner ...string) {
	t.Helper()
	// A parallel test is paused until all the others have run, so the install overlaps with them.
	var log strings.Builder
	install := exec.CommandContext(t.Context(), "make", "--silent", language)
	install.Stdout, install.Stderr = &log, &log
	require.NoError(t, install.Start())
	t.Parallel()
	require.NoError(t, install.Wait(), "%s", &log)
	t.Run("fixture", func(t *testing.T) { runFixture(t, language) })

	ports := make([]string, servers)
	for i := range ports {
		ports[i] = startServer(t).port
	}
	ctx, cancel := context.WithTimeout(t.Context(), 4*patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, runner[0], runner[1:]...)
	cmd.Env = append(os.Environ(), "INTEROP_PORTS="+strings.Join(ports, ","))
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // So that it ends its workers.
	cmd.WaitDelay = patience
	require.NoError(t, cmd.Run())
}
