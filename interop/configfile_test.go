package interop

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// stockFile returns the redis.conf that was installed with a Redis.
func stockFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(filepath.Dir(tool(t, name)), "..", "etc", "redis.conf"))
	if os.IsNotExist(err) {
		t.Skip("this Redis came without a redis.conf")
	}
	require.NoError(t, err)
	return string(text)
}

func writeConfig(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "redis.conf")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestStockFilesStart(t *testing.T) {
	skipAgainstRedis(t)
	for _, name := range []string{"redis-server-7.2", "redis-server-7.4", "redis-server"} {
		t.Run(name, func(t *testing.T) {
			s := startProgram(t, miniredisd, writeConfig(t, stockFile(t, name)), "--pidfile", "")
			assert.Equal(t, "511", s.client(t, 3).ConfigGet(t.Context(), "tcp-backlog").Val()["tcp-backlog"])
		})
	}
}

func TestEveryNameOfRedisAndValkeyIsKnown(t *testing.T) {
	skipAgainstRedis(t)
	ours := startServer(t).client(t, 3)
	for _, name := range []string{"redis-server", "valkey-server"} {
		theirs := startProgram(t, tool(t, name)).client(t, 3)
		commands, err := theirs.CommandList(t.Context(), nil).Result()
		require.NoError(t, err)
		for _, name := range commands {
			assert.NoError(t, ours.ACLSetUser(t.Context(), "hardened", "-"+name).Err())
		}

		settings, err := theirs.ConfigGet(t.Context(), "*").Result()
		require.NoError(t, err)
		require.Contains(t, settings, "maxmemory")
		var file strings.Builder
		for name := range settings {
			if len(ours.ConfigGet(t.Context(), name).Val()) == 0 {
				file.WriteString(name + " 1\n")
			}
		}
		// Some cannot be honoured, but that is said only once every name has been recognized.
		requireRefusal(t, "cannot be honoured", []string{writeConfig(t, file.String())})
	}
}

func TestRewrittenFilesLoadInTheOtherServer(t *testing.T) {
	skipAgainstRedis(t)
	redis := tool(t, "redis-server")
	stock := regexp.MustCompile(`(?m)^(dir|pidfile) .*`).ReplaceAllString(stockFile(t, "redis-server"), "")
	changes := map[string]string{
		"maxmemory": "1073741824", "notify-keyspace-events": "xE", "latency-tracking-info-percentiles": "50 90",
		"client-output-buffer-limit": "normal 0 0 0 slave 6 5 4 pubsub 3 2 1", "appendfsync": "always",
	}
	for _, programs := range [][2]string{{redis, miniredisd}, {miniredisd, redis}} {
		path := writeConfig(t, stock)
		writer := startProgram(t, programs[0], path).client(t, 3)
		for name, value := range changes {
			require.NoError(t, writer.ConfigSet(t.Context(), name, value).Err())
		}
		require.NoError(t, writer.ACLSetUser(t.Context(), "app", "on", ">pw", "%R~a*", "+@all", "-migrate", "(+set ~b*)").Err())
		require.NoError(t, writer.ConfigRewrite(t.Context()).Err())

		reader := startProgram(t, programs[1], path).client(t, 3)
		for name, value := range changes {
			assert.Equal(t, value, reader.ConfigGet(t.Context(), name).Val()[name])
		}
		users, err := reader.ACLList(t.Context()).Result()
		require.NoError(t, err)
		assert.Equal(t, writer.ACLList(t.Context()).Val(), users)
	}
}
