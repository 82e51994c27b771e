package inspector

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"
)

// These are the fields of INFO that are metrics. One that redis_exporter calls by another name has
// that after an equals sign. A field that a server does not report has no metric.
const (
	gaugeFields = `
		uptime_in_seconds process_id io_threads_active maxclients=config_maxclients
		connected_clients blocked_clients tracking_clients pubsub_clients watching_clients clients_in_timeout_table
		client_recent_max_input_buffer=client_recent_max_input_buffer_bytes
		client_recent_max_output_buffer=client_recent_max_output_buffer_bytes

		used_memory=memory_used_bytes used_memory_rss=memory_used_rss_bytes used_memory_peak=memory_used_peak_bytes
		used_memory_overhead=memory_used_overhead_bytes used_memory_startup=memory_used_startup_bytes
		used_memory_dataset=memory_used_dataset_bytes used_memory_scripts=memory_used_scripts_bytes
		maxmemory=memory_max_bytes maxmemory=config_maxmemory mem_not_counted_for_evict=mem_not_counted_for_eviction_bytes
		allocator_allocated=allocator_allocated_bytes allocator_active=allocator_active_bytes
		allocator_resident=allocator_resident_bytes allocator_frag_ratio allocator_frag_bytes allocator_rss_ratio
		allocator_rss_bytes mem_fragmentation_ratio mem_fragmentation_bytes mem_clients_normal mem_clients_slaves
		number_of_cached_scripts lazyfree_pending_objects active_defrag_running active_defrag_hits=defrag_hits
		active_defrag_misses=defrag_misses active_defrag_key_hits=defrag_key_hits active_defrag_key_misses=defrag_key_misses

		loading=loading_dump_file rdb_changes_since_last_save rdb_bgsave_in_progress rdb_last_bgsave_status
		rdb_last_save_time=rdb_last_save_timestamp_seconds rdb_last_bgsave_time_sec=rdb_last_bgsave_duration_sec
		rdb_current_bgsave_time_sec=rdb_current_bgsave_duration_sec
		aof_enabled aof_rewrite_in_progress aof_rewrite_scheduled aof_last_bgrewrite_status aof_last_write_status
		aof_last_rewrite_time_sec=aof_last_rewrite_duration_sec aof_current_rewrite_time_sec=aof_current_rewrite_duration_sec
		aof_current_size=aof_current_size_bytes aof_base_size=aof_base_size_bytes aof_pending_rewrite aof_buffer_length
		aof_pending_bio_fsync aof_delayed_fsync

		pubsub_channels pubsub_patterns pubsubshard_channels tracking_total_keys tracking_total_items tracking_total_prefixes
		connected_slaves master_repl_offset cluster_enabled`

	counterFields = `
		total_connections_received=connections_received_total rejected_connections=rejected_connections_total
		total_commands_processed=commands_processed_total total_error_replies total_reads_processed total_writes_processed
		total_net_input_bytes=net_input_bytes_total total_net_output_bytes=net_output_bytes_total
		keyspace_hits=keyspace_hits_total keyspace_misses=keyspace_misses_total
		expired_keys=expired_keys_total evicted_keys=evicted_keys_total
		used_cpu_sys=cpu_sys_seconds_total used_cpu_user=cpu_user_seconds_total`
)

// addFields adds a metric for each of some fields that INFO has.
func (s *scrape) addFields(info map[string]string, fields string, kind prometheus.ValueType) {
	for field := range strings.FieldsSeq(fields) {
		field, name, renamed := strings.Cut(field, "=")
		if !renamed {
			name = field
		}
		if value, reported := info[field]; reported {
			s.add(name, "The field "+field+" of INFO.", kind, number(value))
		}
	}
}
