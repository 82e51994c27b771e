package streams

import (
	"bytes"
	"math"
	"strconv"

	"miniredisd/datatypes/stream"
	"miniredisd/internal/engine"
)

const errInvalidID = engine.Error("ERR Invalid stream ID specified as stream command argument")

// maxIDText is the longest ID that Redis reads, leading zeros and all.
const maxIDText = 127

// parseID parses `ms-seq`, or `ms` for the first ID of that time.
func parseID(arg []byte) (stream.ID, error) { return parseIDWith(arg, 0) }

func parseIDWith(arg []byte, missingSeq uint64) (stream.ID, error) {
	id := stream.ID{Seq: missingSeq}
	ms, seq, hasSeq := bytes.Cut(arg, []byte("-"))
	ok := len(arg) <= maxIDText && parsePart(ms, &id.Ms) && (!hasSeq || parsePart(seq, &id.Seq))
	if !ok {
		return id, errInvalidID
	}
	return id, nil
}

// parsePart parses half of an ID, as leniently as C's strtoull.
func parsePart(text []byte, part *uint64) (ok bool) {
	if len(text) > 0 && text[0] < '0' {
		text = bytes.TrimPrefix(bytes.TrimLeft(text, " \t\n\v\f\r"), []byte("+"))
	}
	n, err := strconv.ParseUint(string(text), 10, 64)
	*part = n
	return err == nil
}

// parseIDOrExtreme also accepts `-` and `+`, the least and the greatest ID.
func parseIDOrExtreme(arg []byte, missingSeq uint64) (stream.ID, error) {
	switch string(arg) {
	case "-":
		return stream.ID{}, nil
	case "+":
		return stream.MaxID(), nil
	}
	return parseIDWith(arg, missingSeq)
}

// parseBound parses one end of a range, which `(` excludes.
func parseBound(arg []byte, missingSeq uint64) (id stream.ID, excluded bool, err error) {
	if len(arg) > 1 && arg[0] == '(' {
		id, err = parseIDWith(arg[1:], missingSeq)
		return id, true, err
	}
	id, err = parseIDOrExtreme(arg, missingSeq)
	return id, false, err
}

// parseStart returns the first ID that is in a range.
func parseStart(arg []byte) (stream.ID, error) {
	id, excluded, err := parseBound(arg, 0)
	if err != nil || !excluded {
		return id, err
	}
	if next, ok := id.Next(); ok {
		return next, nil
	}
	return id, engine.Error("ERR invalid start ID for the interval")
}

// parseEnd returns the last ID that is in a range.
func parseEnd(arg []byte) (stream.ID, error) {
	id, excluded, err := parseBound(arg, math.MaxUint64)
	if err != nil || !excluded {
		return id, err
	}
	if previous, ok := id.Previous(); ok {
		return previous, nil
	}
	return id, engine.Error("ERR invalid end ID for the interval")
}

func parseRange(start, end []byte) (from, to stream.ID, err error) {
	if from, err = parseStart(start); err == nil {
		to, err = parseEnd(end)
	}
	return from, to, err
}

// idRoom holds the IDs of an ordinary command, to keep them off the heap.
type idRoom [32]stream.ID

// parseIDs parses arguments until one is not an ID, and returns those before it with its error.
func parseIDs(texts [][]byte, room *idRoom) ([]stream.ID, error) {
	ids := room[:0]
	for _, text := range texts {
		id, err := parseID(text)
		if err != nil {
			return ids, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}
