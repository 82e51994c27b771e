package interop

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCLIOverTLSAndAUnixSocket(t *testing.T) {
	dir := t.TempDir()
	cert, key, socket := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem"), filepath.Join(dir, "s")
	openssl := filepath.Join(filepath.Dir(tool(t, "redis-cli")), "openssl") // It is installed with Redis.
	output, err := command(t, openssl, "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost",
		"-out", cert, "-keyout", key).CombinedOutput()
	require.NoError(t, err, "%s", output)

	listener, tlsPort := listen(t)
	require.NoError(t, listener.Close())
	program := miniredisd
	if againstRedis() {
		program = tool(t, "redis-server")
	}
	s := startProgram(t, program, "--tls-port", tlsPort, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert,
		"--unixsocket", socket, "--unixsocketperm", "700")
	require.Equal(t, "PONG\n", s.run(t, "", "redis-cli", "PING")) // So all its listeners are open.

	anonymous := []string{"-p", tlsPort, "--tls", "--cacert", cert}
	overTLS := func(input, name string, args ...string) string {
		return s.run(t, input, name, slices.Concat(anonymous, []string{"--cert", cert, "--key", key}, args)...)
	}
	large := strings.Repeat("0123456789", 300_000)
	assert.Equal(t, "OK\n", overTLS(large, "redis-cli", "-x", "SET", "k"))
	assert.True(t, overTLS("", "redis-cli", "GET", "k") == large+"\n")
	assert.Contains(t, overTLS("", "redis-benchmark", "-t", "incr", "-n", "3200", "-P", "16", "-c", "1", "--csv"), `"INCR"`)
	assert.Equal(t, "3200\n", s.run(t, "", "redis-cli", "-s", socket, "GET", "counter:__rand_int__"))
	assert.Error(t, s.toolCommand(t, "redis-cli", append(anonymous, "PING")...).Run())

	assert.Empty(t, overTLS("", "redis-cli", "SHUTDOWN", "NOSAVE"))
	require.NoError(t, s.wait())
	assert.NoFileExists(t, socket)
}
