//go:build linux

package main

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/redcon"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
)

// BenchmarkEngine times parsing and running alone, on 1M keys. Without the kernel's share it is
// steady enough to show a change of a few nanoseconds.
func BenchmarkEngine(b *testing.B) {
	const keys = 1_000_000
	e := engine.New(engine.Options{
		Config: config.Default(), Commands: commands.Table(), Logger: slog.Default(),
		Clock: clock.System{}, Arena: arena.New(),
	})
	defer e.Close()
	client, _ := e.Connect()

	var batch engine.Batch
	var replies []byte
	run := func(input []byte) {
		for batch.Parse(client, input) {
			outcome := e.Run(client, &batch, replies[:0])
			input, replies = input[outcome.Consumed:], outcome.Output
		}
	}
	encode := func(format string) (input []byte) {
		for _, n := range rand.Perm(keys) {
			words := strings.Fields(fmt.Sprintf(format, n))
			input = redcon.AppendArray(input, len(words))
			for _, word := range words {
				input = redcon.AppendBulkString(input, word)
			}
		}
		return input
	}

	for _, format := range []string{
		"SET key:%08d xxxxxxxxxxxxxxxx", "GET key:%08d", "SET key:%08d xxxxxxxxxxxxxxxx EX 1000", "INCR ctr:%08d",
	} {
		input := encode(format)
		run(input)
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				run(input)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*keys), "ns/command")
		})
	}
}
