package interop

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// TestRealServersLoadOurCommands gives each one what it could not read in an RDB or a payload of
// ours: Valkey the deadlines of fields, and Redis 7 the disputed sizes in a stream.
func TestRealServersLoadOurCommands(t *testing.T) {
	skipAgainstRedis(t)
	for program, fieldDeadlines := range map[string]bool{
		"redis-server-7.2": false, "redis-server-7.4": true, "redis-server": true, "valkey-server": true,
	} {
		t.Run(program, func(t *testing.T) {
			dir := t.TempDir()
			ours := startLoaded(t, miniredisd, "--dir", dir, "--aof-use-rdb-preamble", "no")
			writeForTheLog(t, ours, 0, fieldDeadlines)
			writeAwkwardStream(t, ours, true)
			client := ours.client(t, 3)
			expect(t, "OK", client.ConfigSet(t.Context(), "appendonly", "yes"))
			if fieldDeadlines {
				expect(t, int64(2), client.HSet(t.Context(), "timed", "a", 1, "b", 2))
				require.NoError(t, client.Do(t.Context(), "HEXPIRE", "timed", 9999, "FIELDS", 1, "a").Err())
				expect(t, "OK", client.Restore(t.Context(), "restored", 0, client.Dump(t.Context(), "timed").Val()))
			}
			want := loggedContents(t, ours)
			require.NoError(t, ours.process.Kill())
			require.Error(t, ours.wait())

			theirs := startLoaded(t, tool(t, program), "--dir", dir, "--appendonly", "yes")
			expect(t, "OK", theirs.client(t, 3).Save(t.Context()))
			requireSameContents(t, want, loggedContents(t, startLoaded(t, miniredisd, "--dir", dir)))
		})
	}
}

// TestRedisLoadsBothFilesAfterTheAOFWasSwitchedOff also has Redis add to the AOF, which then wins again.
func TestRedisLoadsBothFilesAfterTheAOFWasSwitchedOff(t *testing.T) {
	skipAgainstRedis(t)
	dir := t.TempDir()
	ours := startLoaded(t, miniredisd, "--dir", dir, "--appendonly", "yes")
	client := ours.client(t, 3)
	expect(t, "OK", client.Set(t.Context(), "n", 10, 0))
	expect(t, "OK", client.ConfigSet(t.Context(), "appendonly", "no"))
	expect(t, "OK", client.Set(t.Context(), "n", 20, 0))
	expect(t, "OK", client.Save(t.Context()))
	terminate(t, ours)

	for _, run := range []struct {
		program, appendOnly string
		want                int64
	}{{tool(t, "redis-server"), "no", 21}, {tool(t, "redis-server"), "yes", 11}, {miniredisd, "yes", 12}} {
		s := startLoaded(t, run.program, "--dir", dir, "--appendonly", run.appendOnly, "--save", "")
		expect(t, run.want, s.client(t, 3).Incr(t.Context(), "n"))
		terminate(t, s)
	}
}
