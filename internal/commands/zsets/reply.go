package zsets

import (
	"miniredisd/datatypes/zset"
	"miniredisd/internal/resp"
)

// A shape is how each member of a list appears in a reply.
type shape uint8

const (
	bare   shape = iota // the member
	flat                // the member, then its score
	nested              // an array of the two
)

// shapeFor returns the usual shape. Only RESP3 nests a member with its score.
func shapeFor(w *resp.Writer, withScores bool) shape {
	switch {
	case !withScores:
		return bare
	case w.RESP3:
		return nested
	}
	return flat
}

// begin starts a list of so many members.
func (s shape) begin(w *resp.Writer, members int) {
	if s == flat {
		members *= 2
	}
	w.Array(members)
}

func (s shape) write(w *resp.Writer, member []byte, score float64) {
	if s == nested {
		w.Array(2)
	}
	w.Bulk(member)
	if s != bare {
		w.Double(score)
	}
}

// list writes the members of a span as an array.
func (s shape) list(w *resp.Writer, z zset.ZSet, span zset.Span, reverse bool) error {
	s.begin(w, span.Len())
	for member, score := range z.Range(span, reverse) {
		s.write(w, member, score)
	}
	return nil
}
