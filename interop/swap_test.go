package interop

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// swapDatabases are those that the swap test writes to.
func swapDatabases() []int { return []int{0, 9} }

// TestSwap stops each server with SIGTERM and starts the next in the same folder.
func TestSwap(t *testing.T) {
	skipAgainstRedis(t)
	for name, mode := range map[string]struct {
		flags    []string
		contents func(*testing.T, *server) map[string]string
	}{
		"dump": {[]string{"--save", "3600 1"}, contentsOf},
		"aof":  {[]string{"--appendonly", "yes"}, loggedContents},
	} {
		t.Run(name, func(t *testing.T) {
			flags := append([]string{"--dir", t.TempDir()}, mode.flags...)
			left := map[string]string{}
			for turn, program := range []string{tool(t, "redis-server"), miniredisd, tool(t, "redis-server"), miniredisd} {
				s := startLoaded(t, program, flags...)
				found := mode.contents(t, s)
				require.Equal(t, slices.Sorted(maps.Keys(left)), slices.Sorted(maps.Keys(found)), "turn %d: %s", turn, program)
				for key := range left {
					require.Equal(t, left[key], found[key], "turn %d: %s loaded %s", turn, program, key)
				}

				writeEveryType(t, s, turn)
				left = mode.contents(t, s)
				require.Greater(t, len(left), len(found))
				require.NoError(t, s.process.Signal(syscall.SIGTERM))
				require.NoError(t, s.wait())
			}
		})
	}
}

func TestSignalDoesNotEndItWhileSavingFails(t *testing.T) {
	skipAgainstRedis(t)
	dir := t.TempDir()
	flags := []string{"--dir", dir, "--save", "3600 1"}
	s := startLoaded(t, miniredisd, flags...)
	client := s.client(t, 3)
	expect(t, "OK", client.Set(t.Context(), "key", "precious", 0))

	// No file can be renamed over a folder, not even by root.
	obstacle := filepath.Join(dir, "dump.rdb")
	require.NoError(t, os.Mkdir(obstacle, 0o700))
	require.NoError(t, s.process.Signal(syscall.SIGTERM))
	require.Eventually(t, func() bool {
		return client.InfoMap(t.Context(), "persistence").Item("Persistence", "rdb_saves") == "1"
	}, patience, pollInterval, "it did not try to save, or did not outlive the attempt")
	expect(t, "precious", client.Get(t.Context(), "key"))
	expect(t, "OK", client.Set(t.Context(), "later", "too", 0))

	require.NoError(t, os.Remove(obstacle))
	require.NoError(t, s.process.Signal(syscall.SIGTERM))
	require.NoError(t, s.wait())
	restarted := startLoaded(t, miniredisd, flags...).client(t, 3)
	expect(t, []any{"precious", "too"}, restarted.MGet(t.Context(), "key", "later"))
}

// startLoaded starts a server and waits until it has read its files.
func startLoaded(t *testing.T, program string, flags ...string) *server {
	t.Helper()
	s := startProgram(t, program, flags...)
	client := s.client(t, 3)
	require.Eventually(t, func() bool { return client.DBSize(t.Context()).Err() == nil }, patience, pollInterval, "%s did not load", program)
	return s
}

// inDatabase returns a connection that has selected a database.
func inDatabase(t *testing.T, s *server, db int) *redis.Conn {
	t.Helper()
	conn := s.client(t, 3).Conn()
	expect(t, "OK", conn.Select(t.Context(), db))
	return conn
}

// writeEveryType makes keys of every type and encoding, and changes those of earlier turns.
func writeEveryType(t *testing.T, s *server, turn int) {
	t.Helper()
	for _, db := range swapDatabases() {
		pipe := inDatabase(t, s, db).Pipeline()
		for _, prefix := range []string{"shared:", fmt.Sprintf("turn%d:", turn)} {
			run := func(name, key string, args ...any) {
				pipe.Do(t.Context(), append([]any{name, prefix + key}, args...)...)
			}
			writeStrings(run, turn)
			writeCollections(run, "small", 4, turn)
			writeCollections(run, "large", 700, turn)
			for _, key := range []string{prefix + "small stream", prefix + "large stream"} {
				group := fmt.Sprint("group", turn)
				pipe.XGroupCreate(t.Context(), key, group, "0")
				pipe.XGroupCreateConsumer(t.Context(), key, group, "idle")
				pipe.Do(t.Context(), "XREADGROUP", "GROUP", group, "reader", "COUNT", 2, "STREAMS", key, ">")
			}
		}
		pipe.Del(t.Context(), fmt.Sprintf("turn%d:large list", turn-1))
		_, err := pipe.Exec(t.Context())
		require.NoError(t, err)
	}
}

// A keyCommand sends a command whose first argument is a key.
type keyCommand func(name, key string, args ...any)

func writeStrings(run keyCommand, turn int) {
	run("SET", "empty", "")
	run("SET", "binary\x00\xff", "\r\n\x00\xff")
	run("SET", "expiring", turn, "EX", 86400)
	run("INCRBY", "counter", -1<<40)
	run("INCRBYFLOAT", "float", 0.25)
	run("APPEND", "compressible", strings.Repeat("again and ", 5000))
	run("SETBIT", "bitmap", 1000*turn+7, 1)
}

func writeCollections(run keyCommand, size string, elements, turn int) {
	for i := range elements {
		n := turn*elements + i
		text := fmt.Sprint("element ", n)
		run("RPUSH", size+" list", text, n)
		run("SADD", size+" set", text)
		run("SADD", size+" integers", n*n-9)
		run("HSET", size+" hash", text, n)
		run("HSET", size+" expiring hash", text, n)
		run("ZADD", size+" sorted set", float64(n)/7, text)
		run("XADD", size+" stream", strconv.Itoa(n+1), "text", text, "n", n)
		run("PFADD", size+" hyperloglog", text, n)
		run("GEOADD", size+" places", float64(n)/100, 50, text)
		if i%2 == 0 {
			run("HEXPIRE", size+" expiring hash", 86400+n, "FIELDS", 1, text)
		}
	}
	run("ZADD", size+" sorted set", "inf", "top", "-inf", "bottom")
	run("XDEL", size+" stream", strconv.Itoa(turn*elements+2))
	run("EXPIRE", size+" set", 86400)
}

// contentsOf describes every key by what clients can read of it.
func contentsOf(t *testing.T, s *server) map[string]string {
	t.Helper()
	contents := map[string]string{}
	for _, db := range swapDatabases() {
		conn := inDatabase(t, s, db)
		read := func(args ...any) tree {
			reply, err := conn.Do(t.Context(), args...).Result()
			require.NoError(t, err, args)
			return toTree(reply)
		}
		for _, key := range read("KEYS", "*").items {
			kind := read("TYPE", key.text).text
			value := valueOf(read, kind, key.text)
			assert.NotEmpty(t, value, "a value of type %s", kind)
			contents[fmt.Sprintf("%q in %d", key.text, db)] = fmt.Sprint(kind, " until ", read("PEXPIRETIME", key.text), ": ", value)
		}
	}
	return contents
}

func valueOf(read func(...any) tree, kind, key string) string {
	switch kind {
	case "string":
		return read("GET", key).String()
	case "list":
		return read("LRANGE", key, 0, -1).String()
	case "set":
		var members []string
		for _, member := range read("SMEMBERS", key).items {
			members = append(members, member.text)
		}
		return fmt.Sprint(distinct(members))
	case "zset":
		return read("ZRANGE", key, 0, -1, "WITHSCORES").String()
	case "hash":
		hash := read("HGETALL", key)
		deadlines := []any{"HPEXPIRETIME", key, "FIELDS", len(hash.fields)}
		for _, field := range slices.Sorted(maps.Keys(hash.fields)) {
			deadlines = append(deadlines, field)
		}
		return hash.String() + read(deadlines...).String()
	case "stream":
		return withoutDetails(read("XINFO", "STREAM", key, "FULL", "COUNT", 0)).String()
	default:
		return ""
	}
}

// withoutDetails drops what XINFO says of a server's own index, and of features of Redis 8.
func withoutDetails(info tree) tree {
	for name, field := range info.fields {
		withoutDetails(field)
		prefix, _, _ := strings.Cut(name, "-")
		if slices.Contains([]string{"radix", "idmp", "pids", "iids", "nacked"}, prefix) {
			delete(info.fields, name)
		}
	}
	for _, item := range info.items {
		withoutDetails(item)
	}
	return info
}
