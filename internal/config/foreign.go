package config

import (
	"fmt"
	"slices"
	"strings"
)

// Redis and Valkey have settings that this server lacks. So that their files can be used as they
// are, most are accepted and listed in Config.Ignored. But one that would guard data or access stops
// the start, unless its value asks for nothing.

// meaningless are the settings that can be ignored with no harm.
const meaningless = `
	active-defrag-cycle-min active-defrag-cycle-us active-defrag-max-scan-fields active-defrag-threshold-upper
	active-expire-effort activerehashing dynamic-hz jemalloc-bg-thread disable-thp hash-seed key-memory-histograms
	lazyfree-lazy-eviction lazyfree-lazy-expire lazyfree-lazy-server-del lazyfree-lazy-user-del lazyfree-lazy-user-flush
	list-max-ziplist-entries list-max-ziplist-value lua-replicate-commands lua-enable-insecure-api
	array-slice-size array-sparse-kmax array-sparse-kmin stream-idmp-duration stream-idmp-maxsize
	vset-force-single-threaded-execution enable-module-command extended-redis-compatibility locale-collate

	always-show-logo set-proc-title proc-title-template crash-log-enabled crash-memcheck-enabled ignore-warnings
	hide-user-data-from-log log-format log-timestamp-format syslog-enabled syslog-facility syslog-ident
	oom-score-adj oom-score-adj-values availability-zone shutdown-timeout
	server-cpulist server_cpulist bio-cpulist bio_cpulist bgsave-cpulist bgsave_cpulist aof-rewrite-cpulist aof_rewrite_cpulist
	commandlog-execution-slower-than commandlog-slow-execution-max-len commandlog-large-reply-max-len
	commandlog-large-request-max-len commandlog-reply-larger-than commandlog-request-larger-than

	io-threads-do-reads lookahead prefetch-batch-max-size events-per-io-thread max-new-connections-per-cycle
	max-new-tls-connections-per-cycle mptcp bind-source-addr
	rdma-bind rdma-completion-vector rdma-port rdma-rx-size
	tls-dh-params-file tls-prefer-server-ciphers tls-session-cache-size
	tls-client-cert-file tls-client-key-file tls-client-key-file-pass tls-cluster tls-replication

	aof-load-corrupt-tail-max-size aof-rewrite-incremental-fsync no-appendfsync-on-rewrite rdb-del-sync-files
	rdb-save-incremental-fsync rdb-version-check rdbchecksum sanitize-dump-payload

	masterauth masteruser primaryauth primaryuser min-replicas-max-lag min-slaves-max-lag propagation-error-behavior
	dual-channel-replication-enabled repl-backlog-size repl-backlog-ttl repl-disable-tcp-nodelay repl-diskless-load
	repl-diskless-sync repl-diskless-sync-delay repl-diskless-sync-max-replicas repl-mptcp repl-ping-replica-period
	repl-ping-slave-period repl-timeout replica-announce-ip replica-announce-port replica-announced
	replica-full-sync-buffer-limit replica-ignore-disk-write-errors replica-ignore-maxmemory replica-lazy-flush
	replica-priority replica-read-only replica-serve-stale-data slave-announce-ip slave-announce-port
	slave-ignore-maxmemory slave-lazy-flush slave-priority slave-read-only slave-serve-stale-data

	cluster-allow-pubsubshard-when-down cluster-allow-reads-when-down cluster-allow-replica-migration
	cluster-announce-bus-port cluster-announce-client-ipv4 cluster-announce-client-ipv6 cluster-announce-client-port
	cluster-announce-client-tls-port cluster-announce-hostname cluster-announce-human-nodename cluster-announce-ip
	cluster-announce-port cluster-announce-tls-port cluster-blacklist-ttl cluster-compatibility-sample-ratio
	cluster-config-file cluster-config-save-behavior cluster-databases cluster-link-sendbuf-limit
	cluster-manual-failover-timeout cluster-migration-barrier cluster-node-timeout cluster-port
	cluster-preferred-endpoint-type cluster-replica-no-failover cluster-replica-validity-factor
	cluster-require-full-coverage cluster-slave-no-failover cluster-slave-validity-factor
	cluster-slot-migration-handoff-max-lag-bytes cluster-slot-migration-log-max-len
	cluster-slot-migration-write-pause-timeout cluster-slot-stats-enabled slot-migration-max-failover-repl-bytes`

// A lack is some settings that are harmless only at one value, which may be empty.
type lack struct{ names, harmless, reason string }

// never stands for the harmless value of a setting that has none.
const never = "\n"

func unsupported() []lack {
	return []lack{
		{"replicaof slaveof", "no one", "there is no replication, so this server would be a second primary"},
		{"min-replicas-to-write min-slaves-to-write", "0", "there is no replication, so no write would be copied"},
		{"cluster-enabled", "no", "there is no cluster mode"},
		{"sentinel", never, "this is a file for redis-sentinel"},
		{"loadmodule", never, "modules cannot be loaded; Bloom filters and CL.THROTTLE are built in, so remove the line if they are all that you need"},
		{"aof-timestamp-enabled", "no", "the AOF has no timestamps to restore to"},
		{"import-mode", "no", "keys would expire during the import"},
		{"socket-mark-id", "0", "sockets cannot be marked for a firewall"},
		{"unixsocketgroup", "", "the socket's group cannot be chosen; put it in a setgid folder"},
		{"tls-key-file-pass", "", "the key must not be encrypted"},
		{"tls-auto-reload-interval", "0", "replaced certificates would stay in use; CONFIG SET tls-cert-file reads them all again"},
		{"tls-auth-clients-user", "off", "a certificate cannot log a client in"},
	}
}

// foreignNames returns those of all the settings that this server lacks.
func foreignNames() []string {
	names := strings.Fields(meaningless)
	for _, l := range unsupported() {
		names = append(names, strings.Fields(l.names)...)
	}
	return names
}

// applyForeign notes a setting that this server lacks. It is judged at the end, as a flag may
// override what the file says.
func (r *reader) applyForeign(name string, words []string, where string) error {
	lacks := unsupported()
	i := slices.IndexFunc(lacks, func(l lack) bool { return slices.Contains(strings.Fields(l.names), name) })
	switch {
	case i >= 0:
		name = strings.Fields(lacks[i].names)[0]
		if r.foreign[name] = nil; !strings.EqualFold(strings.Join(words, " "), lacks[i].harmless) {
			r.foreign[name] = fmt.Errorf("%s cannot be honoured: %s", where, lacks[i].reason)
		}
	case !slices.Contains(strings.Fields(meaningless), name):
		return errUnknown
	}
	if !slices.Contains(r.config.Ignored, name) {
		r.config.Ignored = append(r.config.Ignored, name)
	}
	return nil
}
