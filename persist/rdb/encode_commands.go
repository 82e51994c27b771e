package rdb

import (
	"math"
	"strconv"

	"miniredisd/datatypes/bloom"
	"miniredisd/datatypes/hash"
	"miniredisd/datatypes/list"
	"miniredisd/datatypes/set"
	"miniredisd/datatypes/stream"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/number"
	"miniredisd/object"
)

// A recipe spells a key as the commands that make it. These are larger and slower to load than its
// record, but do not depend on the reader's version of RDB.
type recipe struct {
	encoder *Encoder
	key     []byte
	emit    func(args [][]byte)

	args [][]byte // of the command that is being put together
	text []byte   // those of them that were copied; growing it leaves the earlier ones in place
}

// Recipe calls emit with each of the commands that make a key where there is none, with its value
// and its deadlines. The arguments are valid until emit returns.
func (e *Encoder) Recipe(o *object.Object, emit func(args [][]byte)) {
	r, v := &e.recipe, o.Value()
	r.encoder, r.key, r.emit = e, o.Key(), emit
	switch o.Type() {
	case object.TypeString:
		r.begin("SET").lasting(o.Text())
	case object.TypeList:
		for text := range list.Of(v).Walk(list.Left, 0, list.Of(v).Len()) {
			r.extend("RPUSH").copy(text)
		}
	case object.TypeSet:
		for member := range set.Of(v).Elements {
			r.extend("SADD").copy(member.Text(&v.Scratch[0]))
		}
	case object.TypeZSet:
		for member, score := range zset.Of(v).Range(zset.Span{To: zset.Of(v).Len()}, false) {
			r.extend("ZADD").double(score).copy(member)
		}
	case object.TypeHash:
		r.hash(hash.Of(v))
	case object.TypeStream:
		if s := stream.Of(v); r.canSpell(s) {
			r.stream(s)
		} else {
			r.begin("RESTORE").int(0).lasting(r.payload(o))
		}
	case object.TypeBloom:
		r.bloom(bloom.Of(v))
	}
	if deadline := o.Deadline(); deadline != object.NoDeadline {
		r.begin("PEXPIREAT").int(e.Now.ToWall(deadline))
	}
	r.end()
}

// command writes a command as a client would send it.
func (e *Encoder) command(args [][]byte) {
	line := func(kind byte, n int) {
		e.Buffer = append(strconv.AppendInt(append(e.Buffer, kind), int64(n), 10), '\r', '\n')
	}
	line('*', len(args))
	for _, arg := range args {
		line('$', len(arg))
		e.bytes(arg)
		e.Buffer = append(e.Buffer, '\r', '\n')
	}
	e.breathe()
}

func (r *recipe) hash(h hash.Hash) {
	h.Each(beforeAll, func(field, value []byte, _ int64) { r.extend("HSET").copy(field).copy(value) })
	if h.Earliest() == hash.Never {
		return
	}
	step := r.encoder.pacer()
	h.Each(beforeAll, func(field, _ []byte, deadline int64) {
		if deadline != hash.Never {
			r.begin("HPEXPIREAT").int(r.encoder.Now.ToWall(deadline)).word("FIELDS").int(1).copy(field)
		}
		step()
	})
}

func (r *recipe) bloom(c bloom.Chain) {
	iterator := int64(1) // That of the header. A chunk's is this much more than where it ends.
	for chunk := c.Header(); len(chunk) > 0; iterator += int64(len(chunk)) {
		r.begin("BF.LOADCHUNK").int(iterator).lasting(chunk)
		chunk = c.Chunk(iterator - 1)
	}
}

// canSpell reports whether commands can make a stream, but for when its consumers were last seen.
// XCLAIM skips a pending entry that has been deleted, and counts must agree with one another.
func (r *recipe) canSpell(s stream.Stream) bool {
	history, step := s.History(), r.encoder.pacer()
	can := !history.LastID.Less(history.MaxDeleted) && !history.LastID.Less(s.Last()) &&
		uint64(s.Len()) <= history.Added && history.Added <= math.MaxInt64
	for g := range s.Groups {
		can = can && stream.Unknown <= g.Position().Read && g.Position().Read <= int64(history.Added)
		g.AscendPending(stream.ID{}, func(p stream.Pending) bool {
			_, exists := s.Get(p.ID)
			can = can && exists && p.Deliveries >= 0 && 0 <= p.Time && p.Time <= r.encoder.Now.Wall.UnixMilli()
			step()
			return can
		})
	}
	return can
}

func (r *recipe) stream(s stream.Stream) {
	if s.Len() == 0 { // No command makes an empty stream, except along with a group.
		r.begin("XADD").word("MAXLEN").int(0).id(stream.ID{Seq: 1}).word("field").word("value")
	}
	s.Ascend(stream.ID{}, stream.MaxID(), func(entry stream.Entry) bool {
		for r.begin("XADD").id(entry.ID); entry.Fields > 0; {
			name, value := entry.Next(s.Scratch())
			r.copy(name).copy(value)
		}
		return true
	})
	history := s.History()
	r.begin("XSETID").id(history.LastID).word("ENTRIESADDED").int(int64(history.Added)).word("MAXDELETEDID").id(history.MaxDeleted)
	for g := range s.Groups {
		r.begin("XGROUP", "CREATE").copy(g.Name()).id(g.Position().LastID).word("ENTRIESREAD").int(g.Position().Read)
		for c := range g.Consumers {
			r.begin("XGROUP", "CREATECONSUMER").copy(g.Name()).copy(c.Name())
		}
		g.AscendPending(stream.ID{}, func(p stream.Pending) bool {
			r.begin("XCLAIM").copy(g.Name()).copy(p.Owner.Name()).int(0).id(p.ID).
				word("TIME").int(p.Time).word("RETRYCOUNT").int(p.Deliveries).word("FORCE").word("JUSTID")
			return true
		})
	}
}

// payload has to gather the whole of a value, since an argument's length comes first.
func (r *recipe) payload(o *object.Object) []byte {
	outer := r.encoder
	inner := &Encoder{Now: outer.Now, Compress: outer.Compress, PauseAt: outer.PauseAt}
	if outer.Pause != nil {
		inner.Pause = func() {
			inner.PauseAt = len(inner.Buffer) + outer.PauseAt
			outer.Pause()
		}
	}
	inner.Payload(o)
	return inner.Buffer
}

// pacer returns a function to call at each step of work that writes nothing. It pauses now and then.
func (e *Encoder) pacer() func() {
	const stepsPerPause = 2048
	steps := 0
	return func() {
		if steps++; steps%stepsPerPause == 0 && e.Pause != nil {
			e.Pause()
		}
	}
}

// begin ends the command before, and starts one with its name and the key.
func (r *recipe) begin(name ...string) *recipe {
	r.end()
	for _, word := range name {
		r.word(word)
	}
	return r.lasting(r.key)
}

// extend makes room for one more element, in the current command unless that has grown long.
func (r *recipe) extend(name string) *recipe {
	const mostArgs, mostText = 128, 32 << 10
	if len(r.args) == 0 || len(r.args) >= mostArgs || len(r.text) >= mostText {
		r.begin(name)
	}
	return r
}

func (r *recipe) end() {
	if len(r.args) > 0 {
		r.emit(r.args)
	}
	r.args, r.text = r.args[:0], r.text[:0]
}

// lasting adds an argument that stays where it is until the value has been written.
func (r *recipe) lasting(arg []byte) *recipe {
	r.args = append(r.args, arg)
	return r
}

func (r *recipe) copy(arg []byte) *recipe  { return r.appended(append(r.text, arg...)) }
func (r *recipe) word(word string) *recipe { return r.appended(append(r.text, word...)) }
func (r *recipe) int(n int64) *recipe      { return r.appended(strconv.AppendInt(r.text, n, 10)) }
func (r *recipe) double(f float64) *recipe { return r.appended(number.AppendDouble(r.text, f)) }
func (r *recipe) id(id stream.ID) *recipe  { return r.copy(id.Text(new(stream.IDText))) }

// appended makes an argument of what has been appended to the text.
func (r *recipe) appended(text []byte) *recipe {
	r.args, r.text = append(r.args, text[len(r.text):]), text
	return r
}
