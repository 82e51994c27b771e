package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/server"
)

func TestAScriptIsRecordedAsItsEffects(t *testing.T) {
	s, disk := startWithSlowDisk(t, server.Options{})
	p := dial(t, s)
	p.exchange(eval("return redis.call('get', 'k')")+eval("return redis.call('incrbyfloat', 'k', 0.5)"), "$-1\r\n"+bulk("0.5"))
	p.expectError(eval("redis.call('del', 'k') redis.call('sadd', 's', 1) redis.call('spop', 's') error('late')"), "ERR user_script:1: late")
	disk.holds(t, "SET k 0.5", "MULTI", "del k", "sadd s 1", "SREM s 1", "EXEC")
}

func TestSetReplLeavesOutWritesButNotExpiry(t *testing.T) {
	s := startServer(t, server.Options{}, "--enable-debug-command", "yes")
	p, disk := dial(t, s), new(slowDisk)
	p.exchange("DEBUG SET-ACTIVE-EXPIRE 0\r\nSET brief 1 PX 1\r\nDEBUG SLEEP 0.003\r\n", strings.Repeat("+OK\r\n", 3))
	s.SetJournal(disk)
	p.exchange(eval(`
		for _, to in ipairs{'REPL_AOF', 'REPL_REPLICA', 'REPL_ALL', 'REPL_NONE'} do
			redis.set_repl(redis[to])
			redis.call('set', to, 1)
		end
		return redis.call('exists', 'brief', 'REPL_NONE')`)+eval("return redis.call('incr', 'next')"), ":1\r\n:1\r\n")
	disk.holds(t, "MULTI", "set REPL_AOF 1", "set REPL_ALL 1", "DEL brief", "EXEC", "incr next")
}

func TestOnlyScriptsFromEvalAreEvictedAndTheLeastUsedFirst(t *testing.T) {
	p := dial(t, startServer(t, server.Options{}))
	p.exchange(eval("return 'loaded'")+eval("return 'used'"), bulk("loaded")+bulk("used"))
	loaded := p.words("SCRIPT", "LOAD", "return 'loaded'")[0]
	named := p.words("EVAL", "return {redis.sha1hex(ARGV[1]), redis.sha1hex(ARGV[2])}", "0", "return 'used'", "return 0")
	for i := range 600 {
		p.exchange(eval(fmt.Sprint("return ", i))+request("EVALSHA", named[0], "0"), fmt.Sprintf(":%d\r\n", i)+bulk("used"))
	}
	p.exchange(request("SCRIPT", "EXISTS", loaded, named[0], named[1]), "*3\r\n:1\r\n:1\r\n:0\r\n")
	require.Equal(t, 501, p.info("number_of_cached_scripts"))
	require.Equal(t, 102, p.info("evicted_scripts"))
	p.exchange("SCRIPT FLUSH\r\n", "+OK\r\n")
	require.Zero(t, p.info("used_memory_scripts"))
}

func TestRepliesThatNeverEndAreCutShort(t *testing.T) {
	s := startServer(t, server.Options{}, "--client-output-buffer-limit", "normal 1mb 0 0")
	p := dial(t, s)
	p.exchange(eval("local t = {} t[1] = t return t"), strings.Repeat("*1\r\n", 7995)+"-ERR reached lua stack limit\r\n")
	p.exchange("SETRANGE large 2000000 x\r\n", ":2000001\r\n")
	p.expectError(eval("return #redis.call('get', 'large')"), "ERR The command's reply is larger than client-output-buffer-limit")
	p.exchange(eval("return redis.call('strlen', 'large')"), ":2000001\r\n")

	for i, script := range []string{
		"local t = {1} for i = 1, 100 do t = {t, t} end return t",
		"local t = {} t.map = {[t] = t} return t",
	} {
		victim := dial(t, s)
		victim.send(eval(script))
		victim.expectCutOff()
		require.Equal(t, i+1, p.info("client_output_buffer_limit_disconnections"))
	}
}

func TestEachErrorOfAScriptIsCountedOnceAndCodesAreBounded(t *testing.T) {
	p := dial(t, startServer(t, server.Options{}))
	p.expectError(eval("redis.pcall('nope') return redis.call('incrby', 'k', 'x')"), "ERR value is not")
	p.expectError(eval("return redis.pcall('get')"), "ERR Wrong number")
	p.expectError(eval("error({err = 'MINE too'})"), "MINE too")
	require.Equal(t, 4, p.info("total_error_replies"))
	stats := p.words("INFO", "errorstats", "commandstats")[0]
	require.Contains(t, stats, "errorstat_ERR:count=3\r\nerrorstat_MINE:count=1")
	require.Regexp(t, `cmdstat_eval:calls=3,\S+,failed_calls=3\r\ncmdstat_get:calls=0,\S+,rejected_calls=1,`, stats)

	p.words("EVAL", "local r = {{err = 'A\\nb:c d'}} for i = 2, 1000 do r[i] = {err = 'E' .. i .. ' x'} end return r", "0")
	require.Regexp(t, `^# Errorstats\r\n(errorstat_\w+:count=\d+\r\n){128}$`, p.words("INFO", "errorstats")[0])
}

func TestALibraryThatWouldNotLoadAgainIsRefused(t *testing.T) {
	p := dial(t, startServer(t, server.Options{}))
	const failed = "ERR Error registering functions: ERR "
	p.expectError(loadLibrary("lib", spin), failed+"FUNCTION LOAD timeout")
	p.expectError(loadLibrary("lib", returning("f", 1)+returning("F", 2)), failed+"Function already exists in the library")
	require.Zero(t, p.info("number_of_libraries"))
}
