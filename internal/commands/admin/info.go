package admin

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"miniredisd/internal/engine"
	"miniredisd/internal/process"
	"miniredisd/internal/pubsub"
	"miniredisd/internal/spec"
	"miniredisd/internal/version"
)

func infoCommands() []engine.Command {
	return []engine.Command{{
		Name: "info", Syntax: "[section [section ...]]", Since: "1.0.0",
		Summary: "Reports on the server, as lines of name:value.",
		Arity:   -1, Flags: anyState, Categories: spec.CatDangerous,
		Tips: "nondeterministic_output request_policy:all_shards response_policy:special",
		Run:  info,
	}}
}

type infoSection struct {
	title string
	write func(*engine.Ctx, *report)
	shown audience
}

// An audience says which requests get a section without naming it.
type audience int

const (
	byDefault audience = iota
	withAll
	byNameOnly
)

func infoSections() []infoSection {
	return []infoSection{
		{"Server", serverInfo, byDefault},
		{"Clients", clientsInfo, byDefault},
		{"Memory", memoryInfo, byDefault},
		{"Persistence", persistenceInfo, byDefault},
		{"Stats", statsInfo, byDefault},
		{"Replication", replicationInfo, byDefault},
		{"CPU", cpuInfo, byDefault},
		{"Modules", func(*engine.Ctx, *report) {}, byDefault}, // There are none.
		{"Commandstats", commandStats, withAll},
		{"Errorstats", errorStats, byDefault},
		{"Latencystats", latencyStats, withAll},
		{"Cluster", clusterInfo, byDefault},
		{"Keyspace", keyspaceInfo, byDefault},
		{"Debug", debugInfo, byNameOnly},
	}
}

func info(c *engine.Ctx) error {
	asked := func(name string) bool {
		return slices.ContainsFunc(c.Args(1), func(arg []byte) bool { return engine.Is(arg, name) })
	}
	defaults, all := c.Argc() == 1 || asked("default"), asked("all") || asked("everything")

	c.Engine.SettleTimes()
	var r report
	for _, section := range infoSections() {
		if all && section.shown != byNameOnly || defaults && section.shown == byDefault || asked(strings.ToLower(section.title)) {
			r.heading(section.title)
			section.write(c, &r)
		}
	}
	return c.Reply.Text(r.String())
}

func serverInfo(c *engine.Ctx, r *report) {
	e := c.Engine
	uptime := int64(time.Since(e.Started).Seconds())
	r.text("redis_version", version.Redis)
	r.text("server_name", "miniredisd")
	r.text("miniredisd_version", version.Server)
	r.text("redis_mode", "standalone")
	r.text("os", runtime.GOOS+" "+runtime.GOARCH)
	r.int("arch_bits", strconv.IntSize)
	r.text("go_version", runtime.Version())
	r.int("process_id", os.Getpid())
	r.text("run_id", e.RunID)
	r.int("tcp_port", e.Config().Port)
	r.int64("server_time_usec", c.Now.Wall.UnixMicro())
	r.int64("uptime_in_seconds", uptime)
	r.int64("uptime_in_days", uptime/(24*60*60))
	r.int("hz", e.Config().Hz)
	r.int("configured_hz", e.Config().Hz)
	if path, err := os.Executable(); err == nil {
		r.text("executable", path)
	}
	r.int("io_threads_active", min(max(e.Transports.Loops-1, 0), 1))
	for i, listener := range e.Transports.Listeners {
		r.text("listener"+strconv.Itoa(i), listener)
	}
}

func clientsInfo(c *engine.Ctx, r *report) {
	r.int("connected_clients", c.Clients())
	r.int("maxclients", c.Engine.Config().MaxClients)
	census := c.Census()
	r.int64("client_recent_max_input_buffer", census.LargestInput)
	r.int64("client_recent_max_output_buffer", census.LargestOutput)
	clients, keys, keysOnLoss := c.Waiting()
	r.int("blocked_clients", clients)
	trackers, _, _ := c.Tracked()
	r.int("tracking_clients", trackers)
	r.int("pubsub_clients", c.Subscribers())
	watchers, watched := c.Watching()
	r.int("watching_clients", watchers)
	r.int("clients_in_timeout_table", census.Timed)
	r.int("total_watched_keys", watched)
	r.int("total_blocking_keys", keys)
	r.int("total_blocking_keys_on_nokey", keysOnLoss)
}

func persistenceInfo(c *engine.Ctx, r *report) {
	if c.Engine.Storage == nil {
		r.int("loading", 0)
		r.int64("rdb_changes_since_last_save", c.Engine.Stats.Changes)
		return
	}
	for name, value := range c.Engine.Storage.Report(c) {
		r.text(name, value)
	}
}

func statsInfo(c *engine.Ctx, r *report) {
	s := &c.Engine.Stats
	r.int64("total_connections_received", s.Connections)
	r.int64("total_commands_processed", s.Commands)
	r.int64("instantaneous_ops_per_sec", int64(s.Rates.Commands.PerSecond))
	r.int64("total_net_input_bytes", s.Traffic.BytesIn.Load())
	r.int64("total_net_output_bytes", s.Traffic.BytesOut.Load())
	r.decimal("instantaneous_input_kbps", s.Rates.BytesIn.PerSecond/1024)
	r.decimal("instantaneous_output_kbps", s.Rates.BytesOut.PerSecond/1024)
	r.int64("rejected_connections", s.RejectedConnections)
	evictionStats(c, r)
	r.int64("evicted_clients", s.EvictedClients)
	scriptStats(c, r)
	compactionStats(c, r)
	r.int64("keyspace_hits", s.Hits)
	r.int64("keyspace_misses", s.Misses)
	r.int("pubsub_channels", len(c.Subscriptions(pubsub.Channel).Lists()))
	r.int("pubsub_patterns", len(c.Subscriptions(pubsub.Pattern).Lists()))
	r.int("pubsubshard_channels", len(c.Subscriptions(pubsub.Shard).Lists()))
	_, keys, prefixes := c.Tracked()
	r.int("tracking_total_keys", len(keys.Lists()))
	r.int("tracking_total_items", keys.Entries())
	r.int("tracking_total_prefixes", len(prefixes.Lists()))
	r.int64("total_error_replies", s.ErrorReplies)
	r.int64("total_reads_processed", s.Traffic.Reads.Load())
	r.int64("total_writes_processed", s.Traffic.Writes.Load())
	r.int64("client_query_buffer_limit_disconnections", s.Traffic.InputLimitHit.Load())
	r.int64("client_output_buffer_limit_disconnections", s.Traffic.OutputLimitHit.Load())
	timeStats(c, r)
	accessStats(c, r)
}

func replicationInfo(_ *engine.Ctx, r *report) {
	r.text("role", "master")
	r.int("connected_slaves", 0)
	r.int("master_repl_offset", 0) // As in Redis, until there has been a replica.
}

func cpuInfo(_ *engine.Ctx, r *report) {
	if user, system, ok := process.CPUTime(); ok {
		r.text("used_cpu_sys", fmt.Sprintf("%.6f", system.Seconds()))
		r.text("used_cpu_user", fmt.Sprintf("%.6f", user.Seconds()))
	}
}

func errorStats(c *engine.Ctx, r *report) {
	counts := c.Engine.Stats.Errors
	for _, code := range slices.Sorted(maps.Keys(counts)) {
		r.text("errorstat_"+code, fmt.Sprintf("count=%d", counts[code]))
	}
}

func clusterInfo(_ *engine.Ctx, r *report) { r.int("cluster_enabled", 0) }

func keyspaceInfo(c *engine.Ctx, r *report) {
	for db := range c.Engine.Keyspace.InUse() {
		volatile, meanDeadline := db.Volatile()
		r.text("db"+strconv.Itoa(db.Index()),
			fmt.Sprintf("keys=%d,expires=%d,avg_ttl=%d,subexpiry=%d",
				db.Len(), volatile, max(0, meanDeadline-c.Now.Expiry), db.ExpiringHashes()))
	}
}
