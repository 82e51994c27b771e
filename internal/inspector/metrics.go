package inspector

import (
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/tidwall/redcon"
)

const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue

// metrics asks what redis_exporter asks, and gives the answers its names.
func metrics(w http.ResponseWriter, r *http.Request, server *session) error {
	text, err := server.do("info", "all")
	if err != nil {
		return err
	}
	var s scrape
	info := map[string]string{}
	for line := range strings.SplitSeq(text.String(), "\r\n") {
		if field, value, ok := strings.Cut(line, ":"); ok {
			info[field] = value
		}
	}
	s.addInfo(info)

	// A user who may not run these gets the rest.
	if reply, err := server.do("slowlog", "len"); err == nil {
		s.add("slowlog_length", "Entries in the slow log.", gauge, reply.Float())
	}
	if reply, err := server.do("slowlog", "get", "1"); err == nil {
		s.addSlowCall(elements(reply))
	}
	if reply, err := server.do("latency", "latest"); err == nil {
		s.addSpikes(elements(reply))
	}
	if reply, err := server.do("latency", "histogram"); err == nil {
		s.addHistograms(elements(reply), info)
	}
	server.close()

	registry := prometheus.NewRegistry()
	registry.MustRegister(s, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	// Compressing would take more of the server's processor than all the rest.
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}).ServeHTTP(w, r)
	return nil
}

// A scrape is the metrics of one request.
type scrape []prometheus.Metric

// Describe implements prometheus.Collector. It promises nothing, as the metrics vary with the server.
func (scrape) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (s scrape) Collect(to chan<- prometheus.Metric) {
	for _, metric := range s {
		to <- metric
	}
}

// describe takes labels as names and values in turn.
func describe(name, help string, labels ...string) *prometheus.Desc {
	fixed := prometheus.Labels{}
	for pair := range slices.Chunk(labels, 2) {
		fixed[pair[0]] = strings.ToValidUTF8(pair[1], "?")
	}
	return prometheus.NewDesc("redis_"+name, help, nil, fixed)
}

func (s *scrape) add(name, help string, kind prometheus.ValueType, value float64, labels ...string) {
	*s = append(*s, prometheus.MustNewConstMetric(describe(name, help, labels...), kind, value))
}

// number reads a value of INFO. What is missing is zero, and so is the status err.
func number(value string) float64 {
	if value == "ok" {
		return 1
	}
	n, _ := strconv.ParseFloat(value, 64)
	return n
}

// figures reads a value such as calls=1,usec=22.
func figures(value string) map[string]float64 {
	all := map[string]float64{}
	for figure := range strings.SplitSeq(value, ",") {
		name, n, _ := strings.Cut(figure, "=")
		all[name] = number(n)
	}
	return all
}

func (s *scrape) addInfo(info map[string]string) {
	s.add("up", "1, since the server has answered.", gauge, 1)
	s.add("start_time_seconds", "When the server started.", gauge, math.Floor(number(info["server_time_usec"])/1e6)-number(info["uptime_in_seconds"]))
	var about []string
	for _, field := range []string{"maxmemory_policy", "os", "process_id", "redis_mode", "redis_version", "role", "run_id", "tcp_port"} {
		about = append(about, field, info[field])
	}
	s.add("instance_info", "What the server is, in the labels.", gauge, 1, about...)
	s.addFields(info, gaugeFields, gauge)
	s.addFields(info, counterFields, counter)

	const usualDatabases = 16 // A dashboard should show 0 for these, not a gap.
	for i := range usualDatabases {
		if db := "db" + strconv.Itoa(i); info[db] == "" {
			s.addDatabase(db, nil)
		}
	}
	for field, value := range info {
		if command, ok := strings.CutPrefix(field, "cmdstat_"); ok {
			s.addCommand(command, figures(value), info["latency_percentiles_usec_"+command])
		} else if code, ok := strings.CutPrefix(field, "errorstat_"); ok {
			s.add("errors_total", "Error replies, by their first word.", counter, figures(value)["count"], "err", code)
		} else if strings.HasPrefix(field, "db") && strings.HasPrefix(value, "keys=") {
			s.addDatabase(field, figures(value))
		}
	}
}

func (s *scrape) addDatabase(db string, f map[string]float64) {
	s.add("db_keys", "Keys in a database.", gauge, f["keys"], "db", db)
	s.add("db_keys_expiring", "Keys in a database that have a time to live.", gauge, f["expires"], "db", db)
	if f != nil {
		s.add("db_avg_ttl_seconds", "The mean time to live of those that have one.", gauge, f["avg_ttl"]/1e3, "db", db)
	}
}

func (s *scrape) addCommand(command string, f map[string]float64, percentiles string) {
	s.add("commands_total", "Calls of a command.", counter, f["calls"], "cmd", command)
	s.add("commands_duration_seconds_total", "The time that its calls took.", counter, f["usec"]/1e6, "cmd", command)
	s.add("commands_failed_calls_total", "Calls that ended in an error.", counter, f["failed_calls"], "cmd", command)
	s.add("commands_rejected_calls_total", "Requests that were refused before they ran.", counter, f["rejected_calls"], "cmd", command)
	if percentiles == "" {
		return
	}
	quantiles := map[float64]float64{}
	for name, micros := range figures(percentiles) {
		quantiles[number(name[1:])] = micros // As in redis_exporter, the label is 99.9 and not 0.999.
	}
	about := describe("latency_percentiles_usec", "Percentiles of a command's time, in microseconds.", "cmd", command)
	*s = append(*s, prometheus.MustNewConstSummary(about, uint64(f["calls"]), f["usec"], quantiles))
}

func (s *scrape) addSlowCall(entries []redcon.RESP) {
	var id, micros float64
	if len(entries) > 0 {
		entry := elements(entries[0])
		id, micros = entry[0].Float(), entry[2].Float()
	}
	s.add("slowlog_last_id", "The ID of the slow log's newest entry.", gauge, id)
	s.add("last_slow_execution_duration_seconds", "How long that entry took.", gauge, micros/1e6)
}

func (s *scrape) addSpikes(events []redcon.RESP) {
	for _, event := range events {
		e := elements(event)
		s.add("latency_spike_last", "When an event's last spike was.", gauge, e[1].Float(), "event_name", e[0].String())
		s.add("latency_spike_duration_seconds", "How long that spike was.", gauge, e[2].Float()/1e3, "event_name", e[0].String())
	}
}

func (s *scrape) addHistograms(commands []redcon.RESP, info map[string]string) {
	for pair := range slices.Chunk(commands, 2) {
		command, fields, buckets := pair[0].String(), elements(pair[1]), map[float64]uint64{}
		for bucket := range slices.Chunk(elements(fields[3]), 2) {
			buckets[bucket[0].Float()] = uint64(bucket[1].Int())
		}
		about := describe("commands_latencies_usec", "A command's times, in microseconds.", "cmd", command)
		*s = append(*s, prometheus.MustNewConstHistogram(about, uint64(fields[1].Int()), figures(info["cmdstat_"+command])["usec"], buckets))
	}
}
