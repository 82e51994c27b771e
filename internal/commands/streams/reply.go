package streams

import (
	"miniredisd/datatypes/stream"
	"miniredisd/internal/resp"
)

func writeID(w *resp.Writer, id stream.ID) {
	var room stream.IDText
	w.Bulk(id.Text(&room))
}

func writeEntry(w *resp.Writer, s stream.Stream, e stream.Entry) {
	w.Array(2)
	writeID(w, e.ID)
	w.Array(2 * e.Fields)
	for e.Fields > 0 {
		name, value := e.Next(s.Scratch())
		w.Bulk(name)
		w.Bulk(value)
	}
}

// A page is an array of at most limit elements, or of any number if that is not positive.
type page struct {
	resp.OpenArray
	count, limit int64
}

func openPage(w *resp.Writer, limit int64) page { return page{OpenArray: w.OpenArray(), limit: limit} }

// next counts an element, and returns the Writer to write it to.
func (p *page) next() *resp.Writer {
	p.count++
	return p.Next()
}

// hasRoom reports, after an element, whether another may follow.
func (p *page) hasRoom() bool { return p.count != p.limit }

// A span is the entries between two IDs, both included, in one order or the other.
type span struct {
	from, to stream.ID
	reverse  bool
}

func writeEntries(w *resp.Writer, s stream.Stream, which span, limit int64) {
	entries := openPage(w, limit)
	write := func(e stream.Entry) bool {
		writeEntry(entries.next(), s, e)
		return entries.hasRoom()
	}
	if which.reverse {
		s.Descend(which.from, which.to, write)
	} else {
		s.Ascend(which.from, which.to, write)
	}
	entries.Close()
}
