// Package transcript runs command tests that read like a redis-cli conversation.
//
// Write the commands; "make record" fills in the replies from a real Redis. A transcript is
// played against a fresh server once in RESP2 and once in RESP3, where each connection starts
// with HELLO 3.
//
//	# A comment.
//	> SET greeting "hello\x00world"
//	OK
//	> MGET greeting missing
//	1) "hello\x00world"
//	2) (nil)
//
// # Commands
//
//	> GET k          send a command, quoted as in redis-cli, and read one reply
//	b> GET k         the same on the connection named b, which opens on first use
//	b> BLPOP k 0 &   send, but do not read
//	b<               read one reply or push
//	>> "PING\r\n"    send these bytes as they are, and read one reply
//
// In a command, {{45*x}} stands for 45 copies of x. A # in the copied text counts from 1, so
// {{200*f# v# }} is 200 fields with their values.
//
// # Replies
//
// Each RESP type has its own form: OK (a status), "bulk", (integer) 1, (error) ERR text,
// (double) 1.5, (true), (false), (bignum) 1, (verbatim) "txt:text", (nil), (nil array) and RESP3's
// (null). Elements are numbered 1) in an array, 1~ in a set, 1# in a map and 1> in a push.
// (closed) means that the server hung up; the next command on that name connects again.
//
// In RESP3 both nils are expected as (null). Where it differs by more, the recorder adds a line
// "@resp3" and the second reply.
//
// A reply that varies is written by hand, with holes. The recorder checks it and leaves it alone.
//
//	{{90..100}}   a number in this range
//	{{*}}         the rest of a line, or part of one
//	{{...}}       anything, over any number of lines
//	{{$id}}       a word, remembered: later replies must repeat it, and commands may use it
//	{{[a-f]+}}    anything else is a regular expression
//
// Where we differ from Redis on purpose, follow its reply with a line "@ours" and the reason, then
// our reply (and "@resp3" again, if need be). That too is kept by hand.
//
// # Directives
//
//	@unordered                 the next reply's elements (for a scan, its page) come in any order
//	@unordered pairs           the same, for elements that go two by two
//	@await blocked_clients:1   wait until INFO, on a connection of its own, has this line
//	@sleep 20ms                wait at least this long
//	@close b                   hang up
//	@flags --databases 4       start the server with these flags
//	@only resp3                play the file in one protocol
//	@by hand                   never record the file: Redis would need a module, or would not cope
//
// A busy machine can pause anywhere. Sleep only to get past a deadline, and give a key that must
// stay alive many minutes.
package transcript
