//go:build linux

package main

import (
	"slices"
	"strings"
	"time"
)

const (
	savedKey = "key:{3000000}"
	setSaved = "SET " + savedKey + " <16>"
)

func persistenceRows() []row {
	keys, collections := after(setSaved), mixedCollections()
	return slices.Concat([]row{
		// This row is first so that it sees each process's first save, which has no buffers to reuse.
		{"Memory added by BGSAVE", saveMemory{data: keys, overwrite: setSaved}},
		{"SAVE of 3M keys", saveTime{data: keys}},
		{"Start from a dump of 3M keys", startTime{data: keys, key: "key:00000000"}},
		{"SAVE of mixed collections", saveTime{data: collections}},
		{"Start from a dump of mixed collections", startTime{data: collections, key: "key:00000000"}},
	}, savingHoldUps(), loggedSpeeds())
}

// mixedCollections has 200,000 elements of each type in small keys, and as many in one large key.
func mixedCollections() *dataset {
	setup := []string{"SET key:{1} <16>"}
	for _, template := range []string{
		"HSET hash:KEY field:ELEMENT value:{~100000000}",
		"SADD set:KEY ELEMENT:{~100000000}",
		"ZADD zset:KEY 1{~100000000} member:ELEMENT",
		"RPUSH list:KEY ELEMENT:{~100000000}",
		"XADD stream:KEY * field ELEMENT:{~100000000}",
	} {
		setup = append(setup,
			strings.NewReplacer("KEY", "{25000}", "ELEMENT", "{8}").Replace(template),
			strings.NewReplacer("KEY", "large", "ELEMENT", "{200000}").Replace(template))
	}
	return after(setup...)
}

// savingHoldUps watches writes for as long as a BGSAVE runs.
func savingHoldUps() []row {
	saving := func(name, write string, others ...string) row {
		return row{name, holdUp{
			prepare: append(others, write), trigger: []string{"BGSAVE"},
			setup: write, untilSaved: true, limit: 2 * time.Millisecond,
		}}
	}
	return []row{
		saving("BGSAVE of 3M keys", setSaved),
		saving("BGSAVE of a 3M hash", "SET key:{10000} <16>", "HSET hash f:{3000000} <16>"),
	}
}

// loggedSpeeds times writes with the append-only file on.
func loggedSpeeds() []row {
	const key = "key:{1000000}"
	logged := func(name, setup, request string) row {
		flags := []string{"--appendonly", "yes", "--auto-aof-rewrite-percentage", "0"}
		return pipelined(name+" with the AOF", 64, &dataset{flags: flags, setup: []string{setup}}, request)
	}
	incr, setEx := "INCR "+key, "SET "+key+" <200> EX 3600"
	return []row{
		logged("INCR", incr, incr),
		logged("SET EX of 200 B", setEx, setEx),
		logged("MSET of 10", "SET "+key+" <16>", "MSET"+strings.Repeat(" "+key+" <16>", 10)),
	}
}

func persistenceTargets() []target {
	return []target{
		{name: "SAVE", figures: []string{"SAVE of 3M keys"}, must: ratioOf(2)},
		{name: "Start from a dump", figures: []string{"Start from a dump of 3M keys"}, must: ratioOf(2)},
		{name: "Memory added by BGSAVE", figures: []string{"Memory added by BGSAVE"}, must: atMost(10, "%")},
		{name: "Hold-up while saving", figures: namesOf(savingHoldUps(), ": longest own work"), must: atMost(5, "ms")},
		{name: "Writes with the AOF, pipeline 64", figures: namesOf(loggedSpeeds(), ""), must: ratioOf(2).and(noneUnder(1.5))},
	}
}
