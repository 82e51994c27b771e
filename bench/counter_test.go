//go:build linux

package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// requireCounts feeds messages in pieces of every size, and in two pieces split at every byte.
// Each message must be counted exactly when its last byte arrives.
func requireCounts(t *testing.T, messages ...string) {
	t.Helper()
	stream := []byte(strings.Join(messages, ""))
	complete := make([]int, 1, len(stream)+1) // messages, by bytes received
	for i, message := range messages {
		complete = append(append(complete, slices.Repeat([]int{i}, len(message)-1)...), i+1)
	}
	for size := 1; size <= len(stream); size++ {
		for _, pieces := range [][][]byte{slices.Collect(slices.Chunk(stream, size)), {stream[:size], stream[size:]}} {
			c, received, total := counter{allowMisses: true}, 0, 0
			for _, piece := range pieces {
				n, err := c.count(piece)
				require.NoError(t, err)
				received, total = received+len(piece), total+n
				require.Equal(t, complete[received], total, "after %q, split at %d", stream[:received], size)
			}
		}
	}
}

func TestCounterCountsRepliesAtAnySplit(t *testing.T) {
	requireCounts(t,
		"+OK\r\n", ":-12\r\n", "$0\r\n\r\n", "$-1\r\n", "*-1\r\n", "*0\r\n",
		"$14\r\n-ERR\r\n$-1\r\n*2\r\r\n",
		"*3\r\n$1\r\na\r\n$-1\r\n:1\r\n",
		"*2\r\n*2\r\n+a\r\n*0\r\n*1\r\n*1\r\n$2\r\nbc\r\n",
		"+\r\n",
	)
}

func TestCounterCountsRequestsAtAnySplit(t *testing.T) {
	requireCounts(t,
		string(encode("PING")),
		string(encode("SET", "", "*1\r\n$4\r\nPING\r\n")),
		string(encode(existsOfKeys(11)...)),
		string(encode(setOfBytes(100)...)),
	)
}

func TestCounterRefusesErrorsAndMisses(t *testing.T) {
	for stream, want := range map[string]string{
		"+OK\r\n-ERR no\r\n":      "-ERR no",
		"*2\r\n:1\r\n-ERR no\r\n": "-ERR no",
		"HTTP/1.1 400\r\n":        "HTTP/1.1 400",
		"$-1\r\n":                 errMiss.Error(),
		"*0\r\n":                  errMiss.Error(),
		"*2\r\n:1\r\n$-1\r\n":     errMiss.Error(),
	} {
		for split := range len(stream) {
			var c counter
			_, err := c.count([]byte(stream[:split]))
			if err == nil {
				_, err = c.count([]byte(stream[split:]))
			}
			require.ErrorContains(t, err, want, "%q split at %d", stream, split)
		}
	}
}
