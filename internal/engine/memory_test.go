package engine_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

// figure returns a whole number from the reply to INFO or MEMORY STATS.
func figure(t *testing.T, reply, name string) int64 {
	match := regexp.MustCompile(`\n` + regexp.QuoteMeta(name) + `(?:\r\n)?:(\d+)\r`).FindStringSubmatch(reply)
	require.NotNil(t, match, "%s in %s", name, reply)
	n, err := strconv.ParseInt(match[1], 10, 64)
	require.NoError(t, err)
	return n
}

func TestMemoryIsReportedTrulyAndPurgedOnRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 1)
		require.NotRegexp(t, "(?i)nan|inf\r", strings.Join(r.do("INFO memory", "MEMORY STATS"), ""))
		r.do("CONFIG SET activedefrag no")
		r.thinOut("SET k%04d "+strings.Repeat("x", 4000), "DEL k%04d", 6000)
		r.settle()

		replies := r.do("INFO memory", "MEMORY STATS", "MEMORY USAGE k0000", "MEMORY DOCTOR", "MEMORY MALLOC-STATS")
		info, stats := replies[0], replies[1]
		dataset := figure(t, info, "used_memory_dataset")
		require.Equal(t, integer(int(dataset/600)), replies[2])
		require.Equal(t, figure(t, info, "used_memory"), dataset+figure(t, stats, "overhead.hashtable.main"))
		require.Equal(t, dataset, figure(t, stats, "dataset.bytes"))
		require.EqualValues(t, 600, figure(t, stats, "keys.count"))
		require.Greater(t, figure(t, info, "allocator_frag_bytes"), 8*dataset)
		require.Contains(t, replies[3], "run MEMORY PURGE")
		require.Regexp(t, `\n +4096 +\d+ +5\d\d\d\n`, replies[4])

		r.do("MEMORY PURGE")
		r.settle()
		replies = r.do("MEMORY PURGE", "INFO memory stats", "MEMORY DOCTOR")
		info = replies[1]
		require.Less(t, figure(t, info, "allocator_resident"), dataset+dataset/4)
		require.EqualValues(t, 600, figure(t, info, "active_defrag_key_hits")+figure(t, info, "active_defrag_key_misses"))
		require.Greater(t, figure(t, info, "active_defrag_hits"), int64(400))
		require.NotContains(t, replies[2], "pages")
	})
}
