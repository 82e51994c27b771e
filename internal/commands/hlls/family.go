// Package hlls has the commands on HyperLogLogs. Their names honour Philippe Flajolet, who
// invented them.
package hlls

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands on HyperLogLogs.
func Family() engine.Family {
	const write = spec.Write | spec.DenyOOM
	return engine.Family{Group: "hyperloglog", Categories: spec.CatHyperLogLog, Commands: []engine.Command{{
		Name: "pfadd", Syntax: "key [element [element ...]]", Since: "2.8.9",
		Summary: "Adds elements to a HyperLogLog, and says whether that changed it.",
		Arity:   -2, Flags: write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Insert),
		Run: pfAdd,
	}, {
		Name: "pfcount", Syntax: "key [key ...]", Since: "2.8.9",
		Summary: "Estimates how many different elements have been added to any of the HyperLogLogs.",
		Arity:   -2, Flags: spec.ReadOnly | spec.MayReplicate, Keys: spec.KeyRange(1, -1, 1, spec.RW|spec.Access),
		Run: pfCount,
	}, {
		Name: "pfmerge", Syntax: "destkey:key [sourcekey:key [sourcekey:key ...]]", Since: "2.8.9",
		Summary: "Adds to a HyperLogLog all that has been added to others.",
		Arity:   -2, Flags: write,
		Keys: spec.Key(1, spec.RW|spec.Access|spec.Insert).And(spec.KeyRange(2, -1, 1, spec.RO|spec.Access)),
		Run:  pfMerge,
	}, {
		Name: "pfdebug", Syntax: "<ENCODING | DECODE | TODENSE | GETREG> key", Since: "2.8.9",
		Summary: "Shows a HyperLogLog's encoding or its sparse runs, or makes it dense and lists its registers.",
		Arity:   3, Flags: write | spec.Admin, Keys: spec.Key(2, spec.RW|spec.Access),
		Run: pfDebug,
	}, {
		Name: "pfselftest", Since: "2.8.9",
		Summary: "Checks both encodings of HyperLogLog, and their counts, on a million random elements.",
		Arity:   1, Flags: spec.Admin,
		Run: pfSelfTest,
	}}}
}
