package backend

import (
	"bytes"
	"slices"
	"sync"

	"github.com/tidwall/redcon"

	"miniredisd/internal/commands"
	"miniredisd/internal/engine"
)

// Commands returns the usual table, but that listings are sorted. Redis promises no order for
// them. alicebob/miniredis sorts these, and tests that were written for it compare whole replies.
func Commands() *engine.Table { return sortedTable() }

var sortedTable = sync.OnceValue(func() *engine.Table {
	const plain, scan = 1, 4 // lines before the first element
	return commands.Table().WithHandlers(map[string]func(engine.Handler) engine.Handler{
		"keys": sorted(plain, 1), "smembers": sorted(plain, 1), "scan": sorted(scan, 1), "sscan": sorted(scan, 1),
		"hkeys": sorted(plain, 1), "hvals": sorted(plain, 1), "hgetall": sorted(plain, 2), "hscan": sorted(scan, 2),
		"pubsub|channels": sorted(plain, 1),
	})
})

// sorted wraps a handler whose reply is some lines and then bulk strings, in groups of a size.
func sorted(lines, size int) func(engine.Handler) engine.Handler {
	return func(run engine.Handler) engine.Handler {
		return func(c *engine.Ctx) error {
			start := c.Reply.Len()
			if err := run(c); err != nil || c.Reply.Overflowed() {
				return err
			}
			written := c.Reply.Swap(nil)
			defer c.Reply.Swap(written)
			elements := written[start:]
			for range lines {
				_, elements, _ = bytes.Cut(elements, []byte("\r\n"))
			}
			if hasNoValues(c) {
				sortGroups(elements, 1)
			} else {
				sortGroups(elements, size)
			}
			return nil
		}
	}
}

// hasNoValues reports whether HSCAN was asked for fields alone. Its other options take a value each.
func hasNoValues(c *engine.Ctx) bool {
	for i := 3; i < c.Argc(); i += 2 {
		if engine.Is(c.Arg(i), "novalues") {
			return true
		}
	}
	return false
}

// sortGroups sorts groups of encoded strings in place, by the first of each.
func sortGroups(encoded []byte, size int) {
	type group struct{ first, whole []byte }
	var groups []group
	for rest := bytes.Clone(encoded); len(rest) > 0; {
		end, first := redcon.ReadNextRESP(rest)
		for range size - 1 {
			n, _ := redcon.ReadNextRESP(rest[end:])
			end += n
		}
		groups, rest = append(groups, group{first.Data, rest[:end]}), rest[end:]
	}
	slices.SortFunc(groups, func(a, b group) int { return bytes.Compare(a.first, b.first) })
	for _, g := range groups {
		encoded = encoded[copy(encoded, g.whole):]
	}
}
