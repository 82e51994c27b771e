package streams

import (
	"miniredisd/datatypes/stream"
	"miniredisd/internal/engine"
)

// What reads and claims do to a group depends on the clock, so it is logged as its outcome: XCLAIM
// with FORCE sets the whole state of a pending entry, and XGROUP SETID that of the group.

func addID(form *engine.Forms, id stream.ID) *engine.Forms {
	return form.Copy(id.Text(new(stream.IDText)))
}

// A groupLog gives the forms of changes to one group. Without a journal it does nothing.
type groupLog struct {
	c     *engine.Ctx
	key   []byte
	group stream.Group
}

func (l groupLog) subcommand(name string) *engine.Forms {
	return l.c.Log("XGROUP").Word(name).Args(l.key).Copy(l.group.Name())
}

func (l groupLog) consumer(name []byte) {
	if l.c.Logging() {
		l.subcommand("CREATECONSUMER").Args(name)
	}
}

func (l groupLog) creation() {
	if l.c.Logging() {
		l.placed("CREATE").Word("MKSTREAM")
	}
}

func (l groupLog) position() {
	if l.c.Logging() {
		l.placed("SETID")
	}
}

func (l groupLog) placed(subcommand string) *engine.Forms {
	at := l.group.Position()
	return addID(l.subcommand(subcommand), at.LastID).Word("ENTRIESREAD").Int(at.Read)
}

func (l groupLog) pending(p stream.Pending) {
	if l.c.Logging() {
		form := l.c.Log("XCLAIM").Args(l.key).Copy(l.group.Name()).Copy(p.Owner.Name()).Int(0)
		addID(form, p.ID).Word("TIME").Int(p.Time).Word("RETRYCOUNT").Int(p.Deliveries).Word("FORCE").Word("JUSTID")
	}
}

// dropped is for a pending entry that is no longer in the stream.
func (l groupLog) dropped(id stream.ID) {
	if l.c.Logging() {
		addID(l.c.Log("XACK").Args(l.key).Copy(l.group.Name()), id)
	}
}

// logTrim adds the trim that leaves exactly what is left. How much an approximate one removes
// depends on where the nodes happen to end.
func logTrim(form *engine.Forms, key *engine.Key) {
	form.Word("MAXLEN").Word("=").Int(int64(stream.Of(key.Value()).Len()))
}
