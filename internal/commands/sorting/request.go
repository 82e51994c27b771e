package sorting

import (
	"bytes"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
)

// A request is the options of SORT.
type request struct {
	by            pattern
	gets          []pattern
	offset, count int64
	descending    bool
	alpha         bool
	unsorted      bool // BY was given a pattern that is the same for every element
	store         bool
	destination   []byte
}

func parseRequest(options args.Options, mayStore, mayJoin bool) (r request, err error) {
	r.by, r.count = pattern{self: true}, -1
	for err == nil && options.More() {
		switch {
		case options.Flag("asc"):
			r.descending = false
		case options.Flag("desc"):
			r.descending = true
		case options.Flag("alpha"):
			r.alpha = true
		case options.Keyword("limit", 2):
			if r.offset, err = args.Int(options.Next()); err == nil {
				r.count, err = args.Int(options.Next())
			}
		case options.Keyword("by", 1):
			r.by = parsePattern(options.Next())
			if r.unsorted = r.unsorted || !r.by.starred; r.by.starred && !mayJoin {
				err = engine.Error("ERR BY option of SORT denied due to insufficient ACL permissions.")
			}
		case options.Keyword("get", 1):
			if r.gets = append(r.gets, parsePattern(options.Next())); !mayJoin {
				err = engine.Error("ERR GET option of SORT denied due to insufficient ACL permissions.")
			}
		case mayStore && options.Keyword("store", 1):
			r.store, r.destination = true, options.Next()
		default:
			err = args.ErrSyntax
		}
	}
	if r.gets == nil {
		r.gets = []pattern{{self: true}}
	}
	return r, err
}

// findDestination returns the index of STORE's key, or 0. It must accept a request that
// parseRequest would refuse.
func findDestination(arguments [][]byte) (index int) {
	for i := 2; i+1 < len(arguments); i++ {
		switch word := arguments[i]; {
		case engine.Is(word, "limit"):
			i += 2
		case engine.Is(word, "by"), engine.Is(word, "get"):
			i++
		case engine.Is(word, "store"):
			i++
			index = i
		}
	}
	return index
}

// window returns which of n rows LIMIT selects.
func (r *request) window(n int) (from, to int) {
	from = min(max(int(r.offset), 0), n)
	if r.count < 0 {
		return from, n
	}
	return from, from + min(int(r.count), n-from)
}

// A pattern says where to find a string for each element:
//
//	#                the element itself
//	user:*:age       the string at the key that has the element in place of the first star
//	user:*->age      a field of the hash at such a key
//
// Any other finds nothing.
type pattern struct {
	self, starred         bool
	prefix, suffix, field []byte
}

func parsePattern(text []byte) (p pattern) {
	p.self = string(text) == "#"
	p.prefix, p.suffix, p.starred = bytes.Cut(text, []byte("*"))
	if suffix, field, _ := bytes.Cut(p.suffix, []byte("->")); len(field) > 0 {
		p.suffix, p.field = suffix, field
	}
	return p
}
