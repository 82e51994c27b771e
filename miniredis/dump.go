package miniredis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"miniredisd/internal/backend"
)

// DumpMaxLineLen is the length beyond which [Miniredis.Dump] and failed checks shorten a value.
var DumpMaxLineLen = 60

// Dump returns the selected database as text.
func (m *Miniredis) Dump() string {
	var out strings.Builder
	m.backend.Update(m.db().id, func(tx backend.Tx) {
		for _, key := range listing(tx, "KEYS", "*") {
			fmt.Fprintf(&out, "- %s\n", key)
			for _, line := range valueLines(tx, key) {
				fmt.Fprintf(&out, "   %s\n", line)
			}
		}
	})
	return out.String()
}

// overview describes every database, with types and TTLs, in a bounded number of lines. The key
// that it is about is never left out.
func (m *Miniredis) overview(about string) string {
	const mostKeys, mostLines = 30, 10
	var out strings.Builder
	m.backend.Update(0, func(tx backend.Tx) {
		for _, db := range tx.Databases() {
			tx := tx.In(db)
			keys := listing(tx, "KEYS", "*")
			shown := slices.Clone(keys[:min(len(keys), mostKeys)])
			if slices.Contains(keys[len(shown):], about) {
				shown = append(shown, about)
			}
			fmt.Fprintf(&out, "\ndatabase %d:", db)
			for _, key := range shown {
				fmt.Fprintf(&out, "\n  %s (%s", plain(key), typeOf(tx, key))
				if ttl := run(tx, "PTTL", key).duration(); ttl > 0 {
					fmt.Fprintf(&out, ", TTL %v", ttl)
				}
				lines := valueLines(tx, key)
				if len(lines) > mostLines {
					lines = append(lines[:mostLines], fmt.Sprintf("and %d more", len(lines)-mostLines))
				}
				fmt.Fprintf(&out, ")\n    %s", strings.Join(lines, "\n    "))
			}
			if len(shown) < len(keys) {
				fmt.Fprintf(&out, "\n  and %d more keys", len(keys)-len(shown))
			}
		}
	})
	if out.Len() == 0 {
		return "\nevery database is empty"
	}
	return out.String()
}

// valueLines spells out the value of a key.
func valueLines(tx backend.Tx, key string) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	addEach := func(values []string) {
		for _, value := range values {
			add("%s", shortened(value))
		}
	}
	switch kind := typeOf(tx, key); kind {
	case "string", "hll":
		add("%s", shortened(run(tx, "GET", key).value.String()))
	case "list":
		addEach(listing(tx, "LRANGE", key, "0", "-1"))
	case "set":
		addEach(listing(tx, "SMEMBERS", key))
	case "hash":
		for pair := range slices.Chunk(listing(tx, "HGETALL", key), 2) {
			add("%s: %s", pair[0], shortened(pair[1]))
		}
	case "zset":
		for pair := range slices.Chunk(elements(run(tx, "ZRANGE", key, "0", "-1", "WITHSCORES").value), 2) {
			add("%f: %s", pair[1].Float(), shortened(pair[0].String()))
		}
	case "stream":
		for _, encoded := range elements(run(tx, "XRANGE", key, "-", "+").value) {
			entry := streamEntry(encoded)
			add("%s", entry.ID)
			for pair := range slices.Chunk(entry.Values, 2) {
				add("   %s: %s", shortened(pair[0]), shortened(pair[1]))
			}
		}
	default:
		add("(a %s)", kind)
	}
	return lines
}

// listing runs a command that gives strings and cannot fail.
func listing(tx backend.Tx, words ...string) []string {
	values, _ := run(tx, words...).strings()
	return values
}

// shortened quotes a value, or the start of a long one and then its length.
func shortened(value string) string {
	if len(value) <= DumpMaxLineLen {
		return strconv.Quote(value)
	}
	length := fmt.Sprintf("...(%d)", len(value))
	return strconv.Quote(value[:max(0, DumpMaxLineLen-len(length))]) + length
}
