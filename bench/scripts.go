//go:build linux

package main

import (
	"crypto/sha1" //nolint:gosec // Scripts are named by it.
	"fmt"
	"strings"
)

const (
	// unlockScript deletes a lock only for the client that holds it.
	unlockScript = `
		if redis.call('get', KEYS[1]) == ARGV[1] then
			return redis.call('del', KEYS[1])
		end
		return 0`

	// reentrantLockScript makes the calls that Redisson's lock does.
	reentrantLockScript = `
		local lock, lease, owner = KEYS[1], ARGV[1], ARGV[2]
		if redis.call('exists', lock) == 1 and redis.call('hexists', lock, owner) == 0 then
			return redis.call('pttl', lock)
		end
		redis.call('hincrby', lock, owner, 1)
		redis.call('pexpire', lock, lease)`
)

// scriptTemplates returns the template that loads a script, and the start of one that runs it.
func scriptTemplates(source string) (load, run string) {
	source = strings.Join(strings.Fields(source), "--[[]]")                                // A space would end the argument.
	return "SCRIPT LOAD " + source, fmt.Sprintf("EVALSHA %x 1 ", sha1.Sum([]byte(source))) //nolint:gosec // See the import.
}

func scriptRows() []row {
	loadUnlock, unlock := scriptTemplates(unlockScript)
	loadLock, lock := scriptTemplates(reentrantLockScript)
	lock += "reentrant:{100000} 3600000 <38>"
	data := after(loadUnlock, loadLock, "SET lock:{100000} <36>", "HSET reentrant:{100000} <38> 1")
	withNulls := func(name string, requests ...string) row {
		return row{name + ", pipeline 64", throughput{data: data, requests: requests, connections: 50, pipeline: 64, allowMisses: true}}
	}
	return []row{
		// The fields of two requests are drawn apart, so a lock that is really taken and freed has one name.
		withNulls("SET NX and the unlock script", "SET lock <36> NX PX 30000", unlock+"lock <36>"),
		pipelined("Unlock script on another's lock", 64, data, unlock+"lock:{100000} <28>{1000}"),
		withNulls("Reentrant lock script", lock),
	}
}

func scriptTargets() []target {
	return []target{{
		name: "The unlock script, pipeline 64", figures: namesOf(scriptRows()[:2], ""), must: noneUnder(0.95), aim: ratioOf(1.5),
	}}
}
