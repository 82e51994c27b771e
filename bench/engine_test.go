//go:build linux

package main

import (
	"bufio"
	"bytes"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/persist/rdb"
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
			_, run := startEngine(b, load.data)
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

type inMemory struct{ bytes.Buffer }

func (*inMemory) Commit() error { return nil }
func (*inMemory) Abort()        {}

// BenchmarkEngineSnapshot times writing 1M keys and reading them back, without a disk.
func BenchmarkEngineSnapshot(b *testing.B) {
	e, _ := startEngine(b, after("SET key:{1000000} <16>"))
	var file inMemory
	for b.Loop() {
		e.Locked(func(c *engine.Ctx) {
			c.StartSnapshot(&file, func(*engine.Ctx, error) {})
			require.NoError(b, c.FinishSnapshot())
			loaded := c.NewKeyspace()
			defer loaded.Close()
			_, err := rdb.Load(bufio.NewReaderSize(&file, 256<<10), loaded, rdb.LoadOptions{Config: e.Config(), Now: c.Now})
			require.NoError(b, err)
		})
	}
}

// startEngine returns an engine that holds data, and a function that runs requests on it.
func startEngine(b *testing.B, data *dataset) (e *engine.Engine, run func(input []byte)) {
	b.Helper()
	e = engine.New(engine.Options{
		Config: config.Default(), Commands: commands.Table(), Logger: slog.Default(),
		Clock: clock.System{}, Arena: arena.New(),
	})
	b.Cleanup(e.Close)
	client, err := e.Connect(nil)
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
	return e, run
}
