//go:build linux

package main

import (
	"slices"
	"time"
)

// collectionSpeeds times each collection command on many small keys and on one large key.
func collectionSpeeds() []row {
	const (
		smallHashes = "HSET hash:{300000} f:{3} <16>"
		largeHash   = "HSET hash f:{300000} <16>"
		smallSets   = "SADD set:{200000} member::{5}"
		largeSet    = "SADD set member::{500000}"
		smallZSets  = "ZADD zset:{200000} 1{~1000000} member::{5}"
		largeZSet   = "ZADD zset 1{~100000000} member::{300000}"
		smallHLLs   = "PFADD hll:{100000} visitor:{10}"
		largeHLL    = "PFADD hll visitor:{500000}"
	)
	// Each row that adds elements starts from a dataset of its own.
	smallLists := func() *dataset { return after("LPUSH list:{200000} element:{5}") }
	largeList := func() *dataset { return after("LPUSH list element:{300000}") }
	hashes, hash, zsets, zset := after(smallHashes), after(largeHash), after(smallZSets), after(largeZSet)

	return []row{
		pipelined("HSET, small hashes", 64, hashes, smallHashes),
		pipelined("HGETALL, small hashes", 64, hashes, "HGETALL hash:{300000}"),
		pipelined("HSET, large hash", 64, hash, largeHash),
		heavy("HGETALL, large hash", hash, "HGETALL hash"),
		pipelined("SISMEMBER, small sets", 64, after(smallSets), "SISMEMBER set:{200000} member::{10}"),
		pipelined("SISMEMBER, large set", 64, after(largeSet), "SISMEMBER set member::{1000000}"),
		pipelined("ZADD, small sets", 64, zsets, smallZSets),
		pipelined("ZREVRANK, small sets", 64, zsets, "ZREVRANK zset:{200000} member::{5}"),
		pipelined("ZADD, large set", 64, zset, largeZSet),
		pipelined("ZREVRANK, large set", 64, zset, "ZREVRANK zset member::{300000}"),
		pipelined("LPUSH, small lists", 64, smallLists(), "LPUSH list:{200000} <16>"),
		pipelined("LRANGE, small lists", 64, smallLists(), "LRANGE list:{200000} 0 -1"),
		pipelined("LPUSH, large list", 64, largeList(), "LPUSH list <16>"),
		pipelined("LRANGE, large list", 64, largeList(), "LRANGE list 0 99", "LRANGE list 100000 100099"),
		pipelined("PFADD, small keys", 64, after(smallHLLs), smallHLLs),
		pipelined("PFADD, large key", 64, after(largeHLL), "PFADD hll visitor:{100000000}"),
		pipelined("XADD, small streams", 64, after("XADD stream:{200000} * field element:{2}"), "XADD stream:{200000} * field <16>"),
		pipelined("XADD, large stream", 64, after("XADD stream * field element:{300000}"), "XADD stream * field <16>"),
	}
}

// collectionSizes measures resident bytes, with values and members of 16 bytes.
func collectionSizes() []row {
	size := func(name, setup string, items int) row {
		return row{"Memory, " + name, memory{setup: []string{setup}, items: items}}
	}
	return []row{
		size("hash of 3 fields", "HSET key:{1000000} name <16> email <16> city <16>", 1_000_000),
		size("field of a large hash", "HSET hash f:{1500000} <16>", 1_500_000),
		size("member of a large set", "SADD set member::{1500000}", 1_500_000),
		size("member of a large sorted set", "ZADD zset 1{~100000000} member::{1500000}", 1_500_000),
		size("element of a large list", "RPUSH list element:{3000000}", 3_000_000),
		size("entry of a large stream", "XADD stream * field element:{2000000}", 2_000_000),
	}
}

// vectorSpeeds times the commands that Redis and Valkey run with vector instructions.
func vectorSpeeds() []row {
	const others = "hll:00000001 hll:00000002 hll:00000003 hll:00000004 hll:00000005 hll:00000006 hll:00000007"
	bitmaps, dense := after("APPEND bits:{2} {128}<65528>"), after("PFADD hll:{8} {50000}{~1000}")
	return []row{
		heavy("BITCOUNT of 8 MB", bitmaps, "BITCOUNT bits:{2}"),
		heavy("BITOP AND of two 8 MB", bitmaps, "BITOP AND result bits:00000000 bits:00000001"),
		pipelined("PFCOUNT of 8 dense keys", 4, dense, "PFCOUNT hll:00000000 "+others),
		pipelined("PFMERGE of 8 dense keys", 4, dense, "PFMERGE hll:00000000 "+others),
	}
}

// freeingHoldUps watches other requests while 10M elements are discarded.
func freeingHoldUps() []row {
	freeing := func(name, collection string, trigger ...string) row {
		return row{name, holdUp{prepare: []string{collection}, trigger: trigger, setup: "ECHO {4000000}", limit: 2 * time.Millisecond}}
	}
	return []row{
		freeing("DEL of a 10M sorted set", "ZADD key 1 {10000000}", "DEL", "key"),
		freeing("Expiry of a 10M hash", "HSET key {10000000} v", "PEXPIRE", "key", "1"),
		freeing("FLUSHALL of a 10M set", "SADD key m{10000000}", "FLUSHALL"),
	}
}

func collectionRows() []row {
	return slices.Concat(collectionSpeeds(), collectionSizes(), vectorSpeeds(), freeingHoldUps(),
		[]row{{"redis-benchmark", stock{}}})
}

// heavy returns a throughput row for requests that take milliseconds each, where a pipeline of
// 64 on 50 connections would be gigabytes in flight.
func heavy(name string, data *dataset, request string) row {
	return row{name, throughput{data: data, requests: []string{request}, connections: 2, pipeline: 1}}
}
