//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// rows lists what is measured; template.go gives the syntax of requests. Consecutive rows with
// the same dataset share their servers, so such a row must leave the data's shape as it was.
func rows() []row {
	return slices.Concat(
		stringRows(), collectionRows(), persistenceRows(), cacheRows(), compactionRows(), messagingRows(), scriptRows(),
		libraryRows(), transportRows(), backendRows(),
	)
}

func stringRows() []row {
	const (
		key   = "key:{1000000}" // 12 bytes
		get   = "GET " + key
		set   = "SET " + key + " <16>"
		incr  = "INCR " + key
		setEx = "SET " + key + " <200> EX 3600"

		set1K  = "SET key:{100000} <1024>"
		set16K = "SET key:{10000} <16384>"
	)
	plain, values1K, values16K := after(set), after(set1K), after(set16K)

	return []row{
		pipelined("GET", 1, plain, get),
		pipelined("SET", 1, plain, set),
		pipelined("GET", 16, plain, get),
		pipelined("SET", 16, plain, set),
		pipelined("GET", 64, plain, get),
		pipelined("SET", 64, plain, set),
		pipelined("Three GETs to a SET", 64, plain, get, get, set, get),
		pipelined("MGET of 10", 16, plain, "MGET"+strings.Repeat(" "+key, 10)),
		pipelined("MSET of 10", 16, plain, "MSET"+strings.Repeat(" "+key+" <16>", 10)),
		pipelined("INCR", 64, after(incr), incr),
		pipelined("SET EX of 200 B", 64, after(setEx), setEx),
		pipelined("GET of 1 KB", 16, values1K, "GET key:{100000}"),
		pipelined("SET of 1 KB", 16, values1K, set1K),
		pipelined("GET of 16 KB", 16, values16K, "GET key:{10000}"),
		pipelined("SET of 16 KB", 16, values16K, set16K),

		{"Memory, plain key", memory{setup: []string{set}, items: 1_000_000}},
		{"Memory, key with a TTL", memory{setup: []string{set + " EX 3600"}, items: 1_000_000}},
		{"Memory, counter", memory{setup: []string{incr}, items: 1_000_000}},
		{"5,000 idle connections", idle{connections: 5000, watch: 3 * time.Second}},

		{"One SET of 200 MB", linearity{size: 200 << 20, command: setOfBytes}},
		{"One EXISTS of 1M keys", linearity{size: 1_000_000, command: existsOfKeys}},
		{"Growth to 20M keys", holdUp{setup: "SET key:{20000000} <16>", limit: 2 * time.Millisecond}},
	}
}

// after returns the dataset that some set-up templates leave.
func after(setup ...string) *dataset { return &dataset{setup: setup} }

// pipelined returns the usual throughput row: 50 connections, and no misses.
func pipelined(name string, pipeline int, data *dataset, requests ...string) row {
	return row{
		name:       fmt.Sprintf("%s, pipeline %d", name, pipeline),
		experiment: throughput{data: data, requests: requests, connections: 50, pipeline: pipeline},
	}
}

func setOfBytes(n int) []string { return []string{"SET", "key", strings.Repeat("x", n)} }

func existsOfKeys(n int) []string {
	args := []string{"EXISTS"}
	for i := range n {
		args = append(args, fmt.Sprintf("key:%08d", i))
	}
	return args
}
