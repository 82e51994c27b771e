//go:build unix

package interop

import (
	"bufio"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const testFlags = "--test-mode yes --port auto --exit-with-parent"

// startPiped starts a program whose output ends only once it and all its children have.
func startPiped(t *testing.T, program string, args ...string) (*os.Process, *bufio.Reader) {
	t.Helper()
	output, input, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, output.SetDeadline(time.Now().Add(patience)))
	cmd := command(t, program, args...)
	cmd.Stdout = input

	started := make(chan error)
	go func() {
		runtime.LockOSThread() // The thread ends with the goroutine, which must not end the server.
		started <- cmd.Start()
	}()
	require.NoError(t, <-started)
	require.NoError(t, input.Close())
	t.Cleanup(func() {
		_, _, _ = cmd.Process.Kill(), cmd.Wait(), output.Close() // It may have ended already.
	})
	return cmd.Process, bufio.NewReader(output)
}

func connectToAnnounced(t *testing.T, output *bufio.Reader) *redis.Client {
	t.Helper()
	line, err := output.ReadString('\n')
	require.NoError(t, err)
	require.Regexp(t, `^127\.0\.0\.1:\d+\n$`, line)
	_, port, err := net.SplitHostPort(strings.TrimSpace(line))
	require.NoError(t, err)
	return (&server{port: port}).client(t, 3)
}

func TestItOutlivesTheThreadThatStartedIt(t *testing.T) {
	skipAgainstRedis(t)
	_, output := startPiped(t, miniredisd, strings.Fields(testFlags)...)
	client := connectToAnnounced(t, output)
	assert.ErrorIs(t, client.Do(t.Context(), "BLPOP", "none", 0.2).Err(), redis.Nil)
}

func TestItEndsWithAKilledParent(t *testing.T) {
	skipAgainstRedis(t)
	parent, output := startPiped(t, "sh", "-c", miniredisd+" "+testFlags+" & wait")
	require.NoError(t, connectToAnnounced(t, output).Ping(t.Context()).Err())
	require.NoError(t, parent.Kill())
	rest, err := io.ReadAll(output)
	require.NoError(t, err)
	assert.Empty(t, string(rest))
}
