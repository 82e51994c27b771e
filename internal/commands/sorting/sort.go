package sorting

import (
	"miniredisd/datatypes/hash"
	"miniredisd/datatypes/list"
	"miniredisd/internal/commands/lists"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

// Patterns multiply: a short request can read one huge string for each of millions of elements.
const (
	// maxResults is how many strings several GETs may give in all.
	maxResults = 100_000_000
	// maxSurplus is how many bytes the patterns may read beyond the size of the whole dataset.
	maxSurplus = 1 << 30

	errTooLarge = engine.Error("ERR the result of SORT would be too large")
)

// A sorter is one SORT at work.
type sorter struct {
	request
	c *engine.Ctx

	rows   []row
	text   []byte // what the rows point into
	name   []byte // room to spell out a key
	budget int64  // how many more bytes the patterns may read
}

func sort(c *engine.Ctx) error {
	request, err := parseRequest(c.Args(2), c.Command.Flags&spec.Write != 0, c.MayReadAnyKey())
	if err != nil {
		return err
	}
	s := sorter{request: request, c: c, budget: maxSurplus}
	if source := c.Read(c.Arg(1)); source != nil {
		s.budget += source.Value().Arena().Used()
		if err := s.selectRows(source); err != nil {
			return err
		}
	}
	results := len(s.rows) * len(s.gets)
	if results > max(maxResults, len(s.rows)) {
		return errTooLarge
	}
	if s.store {
		return s.storeResults(results)
	}
	c.Reply.Array(results)
	return s.eachResult(func(text []byte, found bool) { c.Reply.BulkOrNull(text, found) })
}

// eachResult visits what each GET finds for each row.
func (s *sorter) eachResult(visit func(text []byte, found bool)) error {
	for _, r := range s.rows {
		for i := range s.gets {
			text, found, err := s.follow(&s.gets[i], s.text[r.start:r.end])
			if err != nil {
				return err
			}
			visit(text, found)
		}
	}
	return nil
}

func (s *sorter) storeResults(n int) error {
	// Following a pattern closes the keys, which would free a draft, so the results come first.
	var results []byte
	ends := make([]int, 0, n)
	err := s.eachResult(func(text []byte, _ bool) {
		results = append(results, text...)
		ends = append(ends, len(results))
	})
	if err != nil {
		return err
	}

	s.c.CloseKeys()
	draft, limits, start := s.c.NewDraft(object.TypeList), lists.Limits(s.c), 0
	for _, end := range ends {
		list.Of(draft.Value()).Push(list.Right, limits, results[start:end])
		start = end
	}
	s.c.Write(s.destination).StoreMany(draft, "sortstore", n)
	if s.c.Logging() {
		s.logResults(results, ends)
	}
	return s.c.Reply.Int(n)
}

// logResults records the result in place of the request. Ties may fall in the order of a set,
// which differs from run to run, and a replay would see fields that have expired.
func (s *sorter) logResults(results []byte, ends []int) {
	s.c.Log("DEL").Args(s.destination)
	if len(ends) == 0 {
		return
	}
	form, start := s.c.Log("RPUSH").Args(s.destination), 0
	for _, end := range ends {
		form.Args(results[start:end])
		start = end
	}
}

// follow returns the string that a pattern finds for an element, valid until the next call.
func (s *sorter) follow(p *pattern, element []byte) (text []byte, found bool, err error) {
	if p.self {
		text, found = element, true
	} else if p.starred {
		s.c.CloseKeys()
		s.name = append(append(append(s.name[:0], p.prefix...), element...), p.suffix...)
		text, found = s.read(s.name, p.field)
	}
	if s.budget -= int64(len(text)); s.budget < 0 {
		return nil, false, errTooLarge
	}
	return text, found, nil
}

// read returns a string, or a field of a hash. A key of the wrong type is as good as none.
func (s *sorter) read(name, field []byte) (text []byte, found bool) {
	if field == nil {
		text, found, _ = s.c.ReadString(name)
	} else if v, _ := s.c.ReadCollection(name, object.TypeHash); v != nil {
		text, found = hash.Of(v).Get(field, s.c.Horizon)
	}
	return text, found
}
