package rdb

import (
	"bytes"
	"encoding/binary"

	"miniredisd/datatypes"
	"miniredisd/datatypes/stream"
)

// A stream is its nodes, its history and then its groups. A node is a base ID and a listpack:
//
//	| living | deleted | n | n field names | 0 | entry | entry | … |
//	entry   | flags | ms - base | seq - base | n values, or a count and pairs | elements so far |

const rawIDSize = 16

func (e *Encoder) stream(s stream.Stream) {
	e.count(s.Nodes())
	for run := range s.Runs {
		e.streamNode(run, s.Scratch())
		e.breathe()
	}
	history := s.History()
	e.count(s.Len())
	e.id(history.LastID)
	e.id(s.First())
	e.id(history.MaxDeleted)
	e.length(history.Added)
	e.count(s.GroupCount())
	for g := range s.Groups {
		e.group(g)
	}
}

func (e *Encoder) streamNode(run stream.Run, room *[2]datatypes.Digits) {
	w, first := &e.node, run.First()
	w.start()
	w.int(int64(run.Len()))
	w.int(0)
	w.int(int64(first.Fields))
	for rest := first; rest.Fields > 0; {
		name, _ := rest.Next(room)
		w.text(name)
	}
	w.int(0)

	for entry := range run.Entries {
		same, before := first.SharesNames(entry) || sameNames(first, entry, room), w.count
		if same {
			w.int(entrySameNames)
		} else {
			w.int(0)
		}
		w.int(int64(entry.ID.Ms - first.ID.Ms))
		w.int(int64(entry.ID.Seq - first.ID.Seq))
		if !same {
			w.int(int64(entry.Fields))
		}
		for !same && entry.Fields > 0 {
			name, value := entry.Next(room)
			w.text(name)
			w.text(value)
		}
		for entry.Fields > 0 {
			value := entry.NextValue()
			if n, ok := value.Int(); ok {
				w.int(n)
			} else {
				w.text(value.Text(nil))
			}
		}
		w.int(int64(w.count - before))
	}

	e.count(rawIDSize)
	e.rawID(first.ID)
	e.string(w.finish())
}

func sameNames(a, b stream.Entry, room *[2]datatypes.Digits) bool {
	var otherRoom [2]datatypes.Digits
	for a.Fields == b.Fields && a.Fields > 0 {
		name, _ := a.Next(room)
		if other, _ := b.Next(&otherRoom); !bytes.Equal(name, other) {
			return false
		}
	}
	return a.Fields == b.Fields
}

func (e *Encoder) group(g stream.Group) {
	e.string(g.Name())
	e.id(g.Position().LastID)
	e.length(uint64(g.Position().Read))
	e.count(g.PendingCount())
	g.AscendPending(stream.ID{}, func(p stream.Pending) bool {
		e.rawID(p.ID)
		e.time(p.Time)
		e.length(uint64(p.Deliveries))
		e.breathe()
		return true
	})
	e.count(g.ConsumerCount())
	for c := range g.Consumers {
		e.string(c.Name())
		e.time(c.Activity().Seen)
		e.time(c.Activity().Active)
		e.count(c.PendingCount())
		c.AscendPending(stream.ID{}, func(p stream.Pending) bool {
			e.rawID(p.ID)
			e.breathe()
			return true
		})
		e.breathe()
	}
	e.breathe()
}

func (e *Encoder) id(id stream.ID) {
	e.length(id.Ms)
	e.length(id.Seq)
}

func (e *Encoder) rawID(id stream.ID) {
	e.Buffer = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(e.Buffer, id.Ms), id.Seq)
}
