//go:build linux

package main

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
)

// BenchmarkEngine times parsing and running alone, for the rows with a pipeline of 64. Without
// the kernel's share it is steady enough to show a change of a few nanoseconds.
func BenchmarkEngine(b *testing.B) {
	for _, r := range rows() {
		load, ok := r.experiment.(throughput)
		if !ok || load.pipeline != 64 {
			continue
		}
		b.Run(r.name, func(b *testing.B) {
			run := startEngine(b, load.data)
			requests, err := newBatch(load.requests, load.pipeline)
			require.NoError(b, err)
			for b.Loop() {
				requests.shuffle()
				run(requests.bytes)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*load.pipeline), "ns/command")
		})
	}
}

// startEngine returns a function that runs requests on an engine that holds data.
func startEngine(b *testing.B, data *dataset) (run func(input []byte)) {
	b.Helper()
	e := engine.New(engine.Options{
		Config: config.Default(), Commands: commands.Table(), Logger: slog.Default(),
		Clock: clock.System{}, Arena: arena.New(),
	})
	b.Cleanup(e.Close)
	client, err := e.Connect()
	require.NoError(b, err)

	var batch engine.Batch
	var replies []byte
	run = func(input []byte) {
		for batch.Parse(client, input) {
			outcome := e.Run(client, &batch, replies[:0])
			input, replies = input[outcome.Consumed:], outcome.Output
		}
	}
	for _, template := range data.setup {
		setup, err := newBatch([]string{template}, setupPipeline)
		require.NoError(b, err)
		for sent := 0; sent < setup.combinations(); {
			input, count := setup.enumerate(sent)
			run(input)
			sent += count
		}
	}
	require.Zero(b, e.Stats.ErrorReplies)
	return run
}
