// Package dumping has the commands that carry one value from server to server, as a payload in
// the format of package rdb.
package dumping

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/persist/rdb"
)

// Family returns DUMP and RESTORE.
func Family() engine.Family {
	return engine.Family{
		Group: "generic", Categories: spec.CatKeyspace,
		Commands: []engine.Command{{
			Name: "dump", Syntax: "key", Since: "2.6.0",
			Summary: "Gives a key's value as a payload that RESTORE takes, here or in Redis.",
			Arity:   2, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access), Tips: "nondeterministic_output",
			Run: dump,
		}, {
			Name: "restore", Since: "2.6.0",
			Syntax:  "key ttl:int serialized-value [REPLACE] [ABSTTL] [IDLETIME seconds:int] [FREQ frequency:int]",
			Summary: "Makes a key from a payload of DUMP, after checking all of it.",
			Arity:   -4, Flags: spec.Write | spec.DenyOOM, Categories: spec.CatDangerous, Keys: spec.Key(1, spec.OW|spec.Update),
			Run: restore,
		}},
	}
}

func dump(c *engine.Ctx) error {
	o := c.Read(c.Arg(1))
	if o == nil {
		return c.Reply.Null()
	}
	e := rdb.Encoder{Buffer: make([]byte, 0, min(o.Footprint()+32, 1<<20)), Now: c.Now, Compress: c.Engine.Config().RDBCompression}
	e.Payload(o)
	return c.Reply.Bulk(e.Buffer)
}
