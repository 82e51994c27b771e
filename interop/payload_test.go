package interop

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestRealServersExchangeValues hands each one our payloads and our dump, and takes them back.
func TestRealServersExchangeValues(t *testing.T) {
	skipAgainstRedis(t)
	for program, fieldDeadlines := range map[string]bool{
		"redis-server-7.2": false, "redis-server-7.4": true, "redis-server": true, "valkey-server": false,
	} {
		t.Run(program, func(t *testing.T) {
			ourDir, theirDir := t.TempDir(), t.TempDir()
			ours := startLoaded(t, miniredisd, "--dir", ourDir)
			writeForTheLog(t, ours, 0, fieldDeadlines)
			writeAwkwardStream(t, ours, !strings.Contains(program, "-7."))
			want := contentsOf(t, ours)

			checking := []string{"--sanitize-dump-payload", "yes"}
			theirs, back := startLoaded(t, tool(t, program), append(checking, "--dir", theirDir)...), startServer(t)
			transfer(t, ours, theirs)
			transfer(t, theirs, back)
			requireSameContents(t, want, contentsOf(t, back))

			expect(t, "OK", theirs.client(t, 3).Save(t.Context()))
			requireSameContents(t, want, contentsOf(t, startLoaded(t, miniredisd, "--dir", theirDir)))

			expect(t, "OK", ours.client(t, 3).Save(t.Context()))
			back = startServer(t)
			transfer(t, startLoaded(t, tool(t, program), append(checking, "--dir", ourDir)...), back)
			requireSameContents(t, want, contentsOf(t, back))

			writeAwkwardStream(t, theirs, true)
			back = startServer(t)
			transfer(t, theirs, back)
			expect(t, theirs.client(t, 3).XRange(t.Context(), "awkward", "-", "+").Val(), back.client(t, 3).XRange(t.Context(), "awkward", "-", "+"))
		})
	}
}

// writeAwkwardStream has values at each size where a listpack's element changes its form. Redis 7
// disagrees with later servers about two of them.
func writeAwkwardStream(t *testing.T, s *server, disputed bool) {
	t.Helper()
	client, sizes := s.client(t, 3), []int{63, 64, 125, 126, 4095, 4096, 1<<14 - 7, 1<<14 - 5, 1<<21 - 7, 1<<21 - 5}
	if disputed {
		sizes = append(sizes, 1<<14-6, 1<<21-6)
	}
	for _, size := range sizes {
		require.NoError(t, client.Do(t.Context(), "XADD", "awkward", "*", size, strings.Repeat("x", size), "n", -size).Err())
	}
}

// transfer copies every key with DUMP and RESTORE.
func transfer(t *testing.T, from, to *server) {
	t.Helper()
	for _, db := range swapDatabases() {
		source, target := inDatabase(t, from, db), inDatabase(t, to, db)
		keys, err := source.Keys(t.Context(), "*").Result()
		require.NoError(t, err)
		for _, key := range keys {
			payload, err := source.Dump(t.Context(), key).Result()
			require.NoError(t, err)
			deadline, err := source.Do(t.Context(), "PEXPIRETIME", key).Int64()
			require.NoError(t, err)
			require.NoError(t, target.Do(t.Context(), "RESTORE", key, max(deadline, 0), payload, "ABSTTL").Err(), key)
		}
	}
}
