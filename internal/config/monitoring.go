package config

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Monitoring says what is recorded about the server's work, and where it is shown.
type Monitoring struct {
	SlowerThan                int // in microseconds; -1 is never
	SlowLogLen                int
	SlowLogArgs, SlowLogBytes int
	LatencyThreshold          int // in milliseconds; 0 is never
	LatencyTracking           bool
	Percentiles               []float64
}

func (m *Monitoring) settings() table {
	return table{
		{
			Name: "slowlog-log-slower-than", Default: "10000",
			Doc:   "How many microseconds a command must take to enter the slow log; 0 is every command and -1 none.",
			value: integer(&m.SlowerThan, -1, math.MaxInt64),
		},
		{
			Name: "slowlog-max-len", Default: "128",
			Doc:   "How many entries the slow log keeps.",
			value: integer(&m.SlowLogLen, 0, math.MaxInt64),
		},
		{
			Name: "slowlog-entry-max-argc", Default: "32",
			Doc:   "How many of a command's arguments the slow log keeps.",
			value: integer(&m.SlowLogArgs, 2, math.MaxInt32),
		},
		{
			Name: "slowlog-entry-max-string-len", Default: "128",
			Doc:   "How many bytes of each argument the slow log keeps.",
			value: integer(&m.SlowLogBytes, 1, math.MaxInt64),
		},
		{
			Name: "latency-monitor-threshold", Default: "0",
			Doc:   "How many milliseconds a command or background job must take for LATENCY to record it; 0 is never.",
			value: integer(&m.LatencyThreshold, 0, math.MaxInt64),
		},
		{
			Name: "latency-tracking", Default: "yes",
			Doc:   "Whether to keep a histogram of each command's times, for LATENCY HISTOGRAM and INFO latencystats.",
			value: boolean(&m.LatencyTracking),
		},
		{
			Name: "latency-tracking-info-percentiles", Default: "50 99 99.9",
			Doc:   "The percentiles that INFO latencystats shows.",
			value: percentiles(&m.Percentiles),
		},
	}
}

// FormatPercentile writes a percentile as the setting and INFO do, to at most six places.
func FormatPercentile(percent float64) string {
	return strconv.FormatFloat(math.Round(percent*1e6)/1e6, 'f', -1, 64)
}

func percentiles(field *[]float64) value {
	return value{
		parseWords: func(words []string) error {
			*field = make([]float64, len(words))
			for i, word := range words {
				percent, err := strconv.ParseFloat(word, 64)
				if err != nil || math.IsNaN(percent) {
					return errors.New("Invalid latency-tracking-info-percentiles parameters")
				} else if percent < 0 || percent > 100 {
					return errors.New("latency-tracking-info-percentiles parameters should sit between [0.0,100.0]")
				}
				(*field)[i] = percent
			}
			return nil
		},
		format: func() string {
			words := make([]string, len(*field))
			for i, percent := range *field {
				words[i] = FormatPercentile(percent)
			}
			return strings.Join(words, " ")
		},
	}
}
