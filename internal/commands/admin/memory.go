package admin

import (
	"fmt"
	"strconv"
	"strings"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/process"
	"miniredisd/internal/spec"
)

func memoryCommands() []engine.Command {
	const reportTips = "nondeterministic_output request_policy:all_shards response_policy:special"
	return []engine.Command{{
		Name: "memory", Since: "4.0.0", Summary: "Reports on the use of memory.", Arity: -2,
		Subcommands: []engine.Command{{
			Name: "doctor", Since: "4.0.0", Summary: "Says in words whether memory is being wasted, and what to do.",
			Arity: 2, Tips: reportTips, Run: memoryDoctor,
		}, {
			Name: "malloc-stats", Since: "4.0.0", Summary: "Lists the pages and free blocks of each size of block.",
			Arity: 2, Tips: reportTips, Run: mallocStats,
		}, {
			Name: "purge", Since: "4.0.0", Summary: "Returns empty pages to the system, and starts compacting the rest.",
			Arity: 2, Tips: "request_policy:all_shards response_policy:all_succeeded", Run: memoryPurge,
		}, {
			Name: "stats", Since: "4.0.0", Summary: "Gives figures on where the memory goes.",
			Arity: 2, Tips: reportTips, Run: memoryStats,
		}, {
			Name: "usage", Syntax: "key [SAMPLES count:int]", Since: "4.0.0",
			Summary: "Gives the bytes that a key and its value take.",
			Arity:   -3, Flags: spec.ReadOnly, Keys: spec.Key(2, spec.RO),
			Run: memoryUsage,
		}, help.Subcommand("4.0.0")},
	}}
}

func memoryUsage(c *engine.Ctx) error {
	for options := args.Options(c.Args(3)); options.More(); {
		if !options.Keyword("samples", 1) {
			return args.ErrSyntax
		}
		samples, err := args.Int(options.Next())
		if err != nil {
			return err
		}
		if samples < 0 {
			return args.ErrSyntax
		}
	}
	o := c.Peek(c.DB(), c.Arg(2))
	if o == nil {
		return c.Reply.Null()
	}
	return c.Reply.Int(o.Footprint())
}

func memoryPurge(c *engine.Ctx) error {
	c.Purge()
	return c.Reply.OK()
}

func memoryStats(c *engine.Ctx) error {
	m, reply := measureMemory(c), c.Reply.OpenMap()
	whole := func(name string, n int64) { reply.Field(name).Int64(n) }
	double := func(name string, f float64) { reply.Field(name).Double(f) }

	whole("peak.allocated", m.peak)
	whole("total.allocated", m.used)
	whole("startup.allocated", startupMemory)
	var keys int64
	for db := range c.Engine.Keyspace.InUse() {
		keys += int64(db.Len())
		reply.Field("db." + strconv.Itoa(db.Index())).Map(2)
		c.Reply.Field("overhead.hashtable.main").Int(db.Overhead())
		c.Reply.Field("overhead.hashtable.expires").Int(0) // Deadlines need no table of their own.
	}
	whole("overhead.total", m.overhead)
	whole("keys.count", keys)
	whole("keys.bytes-per-key", int64(ratio(m.used, keys)))
	whole("dataset.bytes", m.dataset())
	double("dataset.percentage", 100*ratio(m.dataset(), m.used))
	double("peak.percentage", 100*ratio(m.used, m.peak))
	whole("allocator.allocated", m.used)
	whole("allocator.active", m.active)
	whole("allocator.resident", m.resident)
	whole("go.heap", m.goHeap)
	for _, g := range m.gaps() {
		double(g.statsRatio, ratio(g.outer, g.inner))
		whole(g.stats+".bytes", g.outer-g.inner)
	}
	return reply.Close()
}

func mallocStats(c *engine.Ctx) error {
	a := c.Engine.Keyspace.Arena()
	var text strings.Builder
	fmt.Fprintf(&text, "Blocks in use: %d bytes\nTheir pages: %d bytes, of which compaction could empty %d\n", a.Used(), a.Reserved(), a.Spare())
	fmt.Fprintf(&text, "Empty pages not yet returned: %d bytes\n\n", a.Resident()-a.Reserved())
	fmt.Fprintf(&text, "%12s %10s %12s\n", "block size", "pages", "free blocks")
	for _, class := range a.Classes() {
		fmt.Fprintf(&text, "%12d %10d %12d\n", class.BlockSize, class.Pages, class.FreeBlocks)
	}
	return c.Reply.Text(text.String())
}

func memoryDoctor(c *engine.Ctx) error {
	m, ks := measureMemory(c), c.Engine.Keyspace
	var text strings.Builder
	note := func(bytes int64, finding string) {
		if bytes > max(m.used/4, 16<<20) {
			fmt.Fprintf(&text, "* %s %s\n", forPeople(bytes), finding)
		}
	}

	remedy := "Compaction will get it back, as the active-defrag settings allow."
	if !c.Engine.Config().ActiveDefrag {
		remedy = "To get it back, run MEMORY PURGE or CONFIG SET activedefrag yes."
	} else if c.Snapshot() != nil {
		remedy = "Compaction will get it back, though large values must wait for the running snapshot."
	}
	note(ks.Arena().Spare(), "lies unused in pages that are partly full. "+remedy)
	note(m.resident-m.active, "is in empty pages. They go back to the system within seconds, or at once with MEMORY PURGE.")
	note(m.goHeap, "is outside the dataset, on the Go heap. Look for huge requests, or clients that are slow to read their replies.")
	if total, known := process.SystemMemory(); known && m.rss > total/10*9 {
		fmt.Fprintf(&text, "* The process takes %s of the machine's %s. Set a lower maxmemory.\n", forPeople(m.rss), forPeople(total))
	}
	if text.Len() == 0 {
		text.WriteString("No memory problem was found.\n")
	}
	return c.Reply.Text(text.String())
}
