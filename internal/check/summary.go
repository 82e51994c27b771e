package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

const largestShown = 10

// A total adds up keys. The elements of a string are its bytes.
type total struct{ keys, elements, memory int }

func totalOf(o *object.Object) total {
	if c := o.Collection(); c != nil {
		return total{1, c.Len(), o.Footprint()}
	}
	return total{1, len(o.Text()), o.Footprint()}
}

func (t *total) add(other total) {
	t.keys, t.elements, t.memory = t.keys+other.keys, t.elements+other.elements, t.memory+other.memory
}

type largeKey struct {
	total
	db   int
	kind object.Type
	name string // quoted
}

// summarise describes a keyspace by database, by type and by its largest keys.
func summarise(out *strings.Builder, ks *keyspace.Keyspace, now int64) {
	var types [object.TypeBloom + 1]total
	var largest []largeKey
	var o object.Object

	fmt.Fprintf(out, "%-10s %12s %14s %14s\n", "database", "keys", "with a TTL", "expired")
	for db := range ks.InUse() {
		expired := 0
		for ref := range db.All() {
			db.Peek(&o, ref)
			size := totalOf(&o)
			types[o.Type()].add(size)
			if deadline := o.Deadline(); deadline != object.NoDeadline && deadline < now {
				expired++
			}
			if len(largest) < largestShown || size.memory > largest[largestShown-1].memory {
				largest = append(largest, largeKey{size, db.Index(), o.Type(), fmt.Sprintf("%.80q", o.Key())})
				slices.SortStableFunc(largest, func(a, b largeKey) int { return cmp.Compare(b.memory, a.memory) })
				largest = largest[:min(len(largest), largestShown)]
			}
		}
		volatile, _ := db.Volatile()
		fmt.Fprintf(out, "%-10d %12d %14d %14d\n", db.Index(), db.Len(), volatile, expired)
	}

	fmt.Fprintf(out, "\n%-10s %12s %14s %14s\n", "type", "keys", "length", "memory")
	for kind, t := range types {
		if t.keys > 0 {
			fmt.Fprintf(out, "%-10s %12d %14d %14d\n", object.Type(kind), t.keys, t.elements, t.memory)
		}
	}

	fmt.Fprintf(out, "\n%-10s %12s %14s %14s  %s\n", "largest", "database", "length", "memory", "key")
	for _, k := range largest {
		fmt.Fprintf(out, "%-10s %12d %14d %14d  %s\n", k.kind, k.db, k.elements, k.memory, k.name)
	}
}
