// Package sorting has SORT, which orders the elements of a list, set or sorted set, and can join
// them with other keys.
//
// It works in three steps: copy the elements out and weigh them (rows.go), order as many as LIMIT
// needs (order.go), and reply with or store what GET finds for each (sort.go).
package sorting

import (
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns SORT and SORT_RO.
func Family() engine.Family {
	const syntax = "key [BY by-pattern] [LIMIT offset count] [GET get-pattern [GET get-pattern ...]] [ASC | DESC] [ALPHA]"
	// Which keys BY and GET read depends on the data, so no search of the arguments finds them.
	read := spec.Key(1, spec.RO|spec.Access).And(spec.SearchedKey(func([][]byte) int { return 0 }, spec.RO|spec.Access))
	return engine.Family{
		Group: "generic", Categories: spec.CatList | spec.CatSet | spec.CatSortedSet | spec.CatDangerous,
		Commands: []engine.Command{{
			Name: "sort", Syntax: syntax + " [STORE destination]", Since: "1.0.0",
			Summary: "Orders the elements of a list, set or sorted set, by their own values or by other keys', and may store the result.",
			Arity:   -2, Flags: spec.Write | spec.DenyOOM, Keys: read.And(spec.SearchedKey(findDestination, spec.OW|spec.Update)),
			Run: sort,
		}, {
			Name: "sort_ro", Syntax: syntax, Since: "7.0.0",
			Summary: "Is SORT without STORE, so that it counts as a read.",
			Arity:   -2, Flags: spec.ReadOnly, Keys: read,
			Run: sort,
		}},
	}
}
