// Bench measures miniredisd beside Redis, Valkey and a null server, and prints two Markdown
// tables: the figures, then the targets and whether each is met. Run it with "make bench".
// What it measures is gathered in rows.go from a file for each subject, and what the figures must
// reach in targets.go. A row that fails prints its error, and the run goes on and exits with 1.
//
// # Method
//
// Every server is pinned to one core and the load to another, and they talk over loopback TCP.
// A shared machine drifts, so the servers take short rounds in turn, in an order that rotates.
// A figure is the median of its rounds. A ratio is the median, over the rounds, of miniredisd
// against the peer with the better median; above 1 is better, whatever the unit.
//
// Throughput. Each connection sends one batch of requests (the pipeline), and the next when it
// has all the replies. The generator is one thread that rewrites the digits of an encoded batch
// in place and counts replies without decoding them. An error, or a miss that the row does not
// allow, fails the row. The generator polls instead of sleeping, so no server pays to wake it.
// "Load busy" is the share of a round that it spent working: near 100%, the generator may be
// the limit and the figure is a floor. Expect that without pipelining, where both ends spend
// nearly all their time in the same TCP code.
//
// The null server finds where each request ends and answers with a reply sampled from a real
// server. It stores nothing, copies nothing and does not sleep under load, so it shows what the
// kernel and the generator allow.
//
// Memory is the growth of a fresh process's resident set, once that has settled. It leaves out
// the kernel's socket buffers. Bytes a key depend on how full a table is: 1M keys is just past
// a doubling of Valkey's, which takes 10 to 15% less at 900,000 or 3M.
//
// Hold-ups. One connection adds keys a batch at a time. A wait ends when the kernel receives the
// last reply, and includes whatever else the machine did meanwhile.
// The server's own work is the processor time of all its threads
// during that wait, page faults included; see [workClock]. In a virtual machine it
// also includes any time that the host takes without reporting it as stolen, such as backing a
// page that the guest has never touched. The null server's figures show that noise, though it
// runs for less time and touches no new pages.
//
// Freeing is watched the same way, with ECHO as the other requests.
//
// Saving. Files go to the temporary folder, so TMPDIR chooses the disk. SAVE is timed to its reply.
// A start is timed from launching the process to the first GET that finds its key, tried every
// 5 ms; each server loads the dump that it wrote, from the page cache.
//
// The memory that BGSAVE adds is the peak of the proportional set size of the server and any
// child, over its size before, while 50 connections overwrite random keys at pipeline 64. It is
// measured once, on a process's first save, by a sample every 20 ms; the load waits while one is
// taken. The page cache is left out.
//
// Hold-ups during BGSAVE are watched from that command until the dump appears, with SETs of random
// keys as the requests: the saved keys, or 10,000 others beside the huge hash. A forked child
// shares the server's core, so its time is in the wait but not in the server's own work, whereas
// miniredisd's writing thread is in both.
//
// The append-only file is synced every second, which is the default. Automatic rewrites are off,
// because one would run on into the next server's round.
//
// Caches. A peak is the most that a fresh process has had resident, at a maxmemory of 100 MB, while
// values grow from 30 B to 30 KB. The peers run allkeys-random there, as Redis refuses some of
// those writes under LRU and LFU. Hit ratios come from the traces in trace.go.
//
// Compaction. A random 90% of the data is removed, or all of it, and resident memory is compared
// 10 s later with what it was. Every server has its defaults, so the peers do not defragment.
//
// BullMQ is one Node process on the load's core, which adds empty jobs 1,000 at a time and does
// them 100 at once. The row is skipped without Node.
//
// Stock redis-benchmark runs on the load's core, once a round for each server, as
// "redis-benchmark -P 64 -r 1000000".
//
// Linearity compares the time of one huge command with that of one a tenth of its size: about
// 10 is linear, and 100 quadratic.
//
// # Profiling
//
// With -profile, the chosen throughput rows run against miniredisd alone, after its process id
// is printed:
//
//	make bench BENCH='-run "^GET, pipeline 64" -profile 20s'
//	perf record -g -p PID
package main
