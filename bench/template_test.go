//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"
)

func decode(t *testing.T, requests []byte) []string {
	t.Helper()
	var commands []string
	for len(requests) > 0 {
		n, request := redcon.ReadNextRESP(requests)
		require.NotZero(t, n)
		var args []string
		request.ForEach(func(arg redcon.RESP) bool {
			args = append(args, arg.String())
			return true
		})
		commands, requests = append(commands, strings.Join(args, " ")), requests[n:]
	}
	return commands
}

func TestPutDigits(t *testing.T) {
	digits := make([]byte, fieldWidth)
	for half := range uint64(10000) { // The two halves are worked on apart.
		n := half*10000 + 9999 - half
		putDigits(digits, n)
		require.Equal(t, fmt.Sprintf("%08d", n), string(digits))
	}
}

func TestSetupSendsEachCombinationOnce(t *testing.T) {
	b, err := newBatch([]string{"HSET h:{2}:{~1} {3} a<3>b"}, 4)
	require.NoError(t, err)
	var got, want []string
	for len(got) < b.combinations() {
		requests, _ := b.enumerate(len(got))
		got = append(got, decode(t, requests)...)
	}
	for i := range 6 {
		want = append(want, fmt.Sprintf("HSET h:%08d:00000000 %08d axxxb", i%2, i/2))
	}
	require.Equal(t, want, got)
}

func TestShuffleDrawsFieldsUniformlyAndApart(t *testing.T) {
	b, err := newBatch([]string{"A {3} {3}", "B"}, 18)
	require.NoError(t, err)
	b.random.Seed(1, 2)
	seen := map[string]int{}
	for range 1000 {
		b.shuffle()
		for _, command := range decode(t, b.bytes) {
			seen[command]++
		}
	}
	require.Len(t, seen, 10)
	for i := range 9 {
		require.InDelta(t, 1000, seen[fmt.Sprintf("A %08d %08d", i/3, i%3)], 150)
	}
}
