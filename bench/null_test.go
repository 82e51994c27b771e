//go:build linux

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTapeGivesOneReplyForEachRequest(t *testing.T) {
	const first, second = ":1\r\n", "$5\r\nhello\r\n"
	tape, err := newTape([]byte(first + second))
	require.NoError(t, err)

	for _, test := range []struct{ cycles, writeSize int }{{0, 1}, {3, 1}, {3, 7}, {200_000, 1 << 30}} {
		var sent []byte
		for {
			due := tape.after(len(sent), 2*test.cycles+1)
			if len(due) == 0 {
				break
			}
			sent = append(sent, due[:min(len(due), test.writeSize)]...)
		}
		require.Equal(t, strings.Repeat(first+second, test.cycles)+first, string(sent))
	}
}

func TestTapeNeedsWholeReplies(t *testing.T) {
	for _, replies := range []string{"", "+OK\r\n$5\r\nhe"} {
		_, err := newTape([]byte(replies))
		require.Error(t, err)
	}
}
