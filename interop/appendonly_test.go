package interop

import (
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestRealServersCarryOnOurAOF has each load a base and an incremental file of ours, and add to them.
func TestRealServersCarryOnOurAOF(t *testing.T) {
	skipAgainstRedis(t)
	for _, c := range []struct {
		program                string
		inBase, inIncrementals bool // whether it can read the deadlines of fields there
	}{
		{"redis-server-7.2", false, false},
		{"redis-server-7.4", true, true},
		{"redis-server", true, true},
		{"valkey-server", false, true},
	} {
		t.Run(c.program, func(t *testing.T) {
			dir := t.TempDir()
			logging := []string{"--dir", dir, "--appendonly", "yes"}
			ours := startLoaded(t, miniredisd, logging...)
			writeForTheLog(t, ours, 0, c.inBase)
			client := ours.client(t, 3)
			require.NoError(t, client.BgRewriteAOF(t.Context()).Err())
			require.Eventually(t, func() bool {
				return client.InfoMap(t.Context(), "persistence").Item("Persistence", "aof_rewrite_in_progress") == "0"
			}, patience, pollInterval)
			writeForTheLog(t, ours, 1, c.inIncrementals)
			want := loggedContents(t, ours)
			terminate(t, ours)

			// Not every server has the commands that show its contents, so we read them in its dump.
			theirs := startLoaded(t, tool(t, c.program), logging...)
			dumped := func() map[string]string {
				require.NoError(t, theirs.client(t, 3).Save(t.Context()).Err())
				return loggedContents(t, startLoaded(t, miniredisd, "--dir", dir))
			}
			requireSameContents(t, want, dumped())

			writeForTheLog(t, theirs, 2, c.inIncrementals)
			want = dumped()
			terminate(t, theirs)
			requireSameContents(t, want, loggedContents(t, startLoaded(t, miniredisd, logging...)))
		})
	}
}

func TestKillLosesNoAcknowledgedWrite(t *testing.T) {
	skipAgainstRedis(t)
	flags := []string{"--dir", t.TempDir(), "--appendonly", "yes", "--auto-aof-rewrite-min-size", "4kb", "--hz", "200"}
	var acknowledged [4]atomic.Int64
	for range 5 {
		s := startLoaded(t, miniredisd, flags...)
		client, goal := s.client(t, 3), acknowledged[0].Load()+500
		var writers sync.WaitGroup
		for i := range acknowledged {
			n, err := client.IncrBy(t.Context(), strconv.Itoa(i), 0).Result()
			require.NoError(t, err)
			require.Contains(t, []int64{0, 1}, n-acknowledged[i].Load())
			writers.Go(func() {
				for ; err == nil; n, err = client.Incr(t.Context(), strconv.Itoa(i)).Result() {
					acknowledged[i].Store(n)
				}
			})
		}
		require.Eventually(t, func() bool { return acknowledged[0].Load() > goal }, patience, pollInterval)
		require.NoError(t, s.process.Kill())
		require.Error(t, s.wait())
		writers.Wait()
	}
}

func terminate(t *testing.T, s *server) {
	t.Helper()
	require.NoError(t, s.process.Signal(syscall.SIGTERM))
	require.NoError(t, s.wait())
}

// writeForTheLog writes every type, with commands that are not logged as they come among them.
func writeForTheLog(t *testing.T, s *server, turn int, fieldDeadlines bool) {
	t.Helper()
	for _, db := range swapDatabases() {
		pipe := inDatabase(t, s, db).Pipeline()
		run := func(name, key string, args ...any) {
			if fieldDeadlines || name != "HEXPIRE" {
				pipe.Do(t.Context(), append([]any{name, key}, args...)...)
			}
		}
		writeStrings(run, turn)
		writeCollections(run, "small", 4, turn)
		writeCollections(run, "large", 600, turn)
		run("GETEX", "empty", "PX", 86_400_000)
		run("SPOP", "large set", 5)
		run("HINCRBYFLOAT", "small hash", "float", 0.5)
		run("BLMOVE", "large list", "small list", "LEFT", "RIGHT", 0)
		run("BZPOPMIN", "large sorted set", 0)
		run("XADD", "trimmed stream", "MAXLEN", "~", 1, "*", "turn", turn)
		run("XGROUP", "CREATE", "small stream", turn, 0)
		run("XREADGROUP", "GROUP", turn, "reader", "COUNT", 2, "STREAMS", "small stream", ">")
		run("XAUTOCLAIM", "small stream", turn, "claimer", 0, 0, "COUNT", 1)
		_, err := pipe.Exec(t.Context())
		require.NoError(t, err)
	}
}

// loggedContents is contentsOf without what Redis's own log does not keep of a stream's groups.
func loggedContents(t *testing.T, s *server) map[string]string {
	t.Helper()
	notLogged := regexp.MustCompile(`(seen-time|active-time|entries-read|lag):[^ \]]+`)
	contents := contentsOf(t, s)
	for key, value := range contents {
		contents[key] = notLogged.ReplaceAllString(value, "")
	}
	return contents
}

func requireSameContents(t *testing.T, want, got map[string]string) {
	t.Helper()
	require.Len(t, got, len(want))
	for key := range want {
		require.Equal(t, want[key], got[key], key)
	}
}
