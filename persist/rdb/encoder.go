package rdb

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"miniredisd/datatypes"
	"miniredisd/datatypes/bloom"
	"miniredisd/datatypes/hash"
	"miniredisd/datatypes/list"
	"miniredisd/datatypes/listpack"
	"miniredisd/datatypes/set"
	"miniredisd/datatypes/stream"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/clock"
	"miniredisd/internal/version"
	"miniredisd/object"
)

// An Encoder appends records to Buffer.
type Encoder struct {
	Buffer   []byte
	Now      clock.Reading // for turning deadlines into wall time
	Compress bool
	// Commands writes a file of commands in place of records, with no header, end or checksum. An
	// AOF may have that for its base.
	Commands bool
	// Meter, unless nil, has each entry's record say how it has been used.
	Meter *object.Meter

	// Pause, unless nil, is called inside a value whenever Buffer has passed PauseAt bytes. It may
	// replace Buffer and may take long, but the value must not change meanwhile.
	PauseAt int
	Pause   func()

	packed []byte // a string that has just been compressed
	node   listpackWriter
	recipe recipe
}

// An Aux is a remark about a file. Readers skip those that they do not know.
type Aux struct{ Name, Value string }

// Header starts a file. It must be told whether any hash field in the file has a deadline.
func (e *Encoder) Header(fieldDeadlines bool, aux ...Aux) {
	if e.Commands {
		return
	}
	e.Buffer = fmt.Appendf(e.Buffer, "REDIS%04d", versionFor(fieldDeadlines))
	usual := []Aux{
		{"redis-ver", version.Redis},
		{"miniredisd-ver", version.Server},
		{"redis-bits", strconv.Itoa(strconv.IntSize)},
		{"ctime", strconv.FormatInt(e.Now.Wall.Unix(), 10)},
	}
	for _, a := range append(usual, aux...) {
		e.byte(opAux)
		e.string([]byte(a.Name))
		e.string([]byte(a.Value))
	}
}

// Select says which database the next entries are in.
func (e *Encoder) Select(db int) {
	if e.Commands {
		e.command([][]byte{[]byte("SELECT"), []byte(strconv.Itoa(db))})
		return
	}
	e.byte(opSelect)
	e.count(db)
}

// Sizes says how many keys to expect in the selected database, and how many with a deadline.
func (e *Encoder) Sizes(keys, volatile int) {
	if e.Commands {
		return
	}
	e.byte(opSizes)
	e.count(keys)
	e.count(volatile)
}

// Entry writes a key with its deadline and its value. It leaves nothing out for being due.
func (e *Encoder) Entry(o *object.Object) {
	if e.Commands {
		e.Recipe(o, e.command)
		return
	}
	if deadline := o.Deadline(); deadline != object.NoDeadline {
		e.byte(opDeadline)
		e.time(e.Now.ToWall(deadline))
	}
	if e.Meter != nil {
		e.use(o)
	}
	t := typeOf(o)
	e.byte(t)
	e.string(o.Key())
	e.value(t, o)
}

// Payload writes a value as DUMP gives it. Pause must leave Buffer as it is.
func (e *Encoder) Payload(o *object.Object) {
	start, t := len(e.Buffer), typeOf(o)
	e.byte(t)
	e.value(t, o)
	e.footer(start, versionFor(t == typeHashDeadlines))
}

// footer ends the payload that begins at start.
func (e *Encoder) footer(start, version int) {
	e.Buffer = binary.LittleEndian.AppendUint16(e.Buffer, uint16(version))
	e.Buffer = binary.LittleEndian.AppendUint64(e.Buffer, checksum(0, e.Buffer[start:]))
}

func typeOf(o *object.Object) byte {
	if o.Type() == object.TypeHash && hash.Of(o.Value()).Earliest() != hash.Never {
		return typeHashDeadlines
	}
	if o.Type() == object.TypeSet && suitsIntset(set.Of(o.Value())) {
		return typeSetIntset
	}
	return [...]byte{
		object.TypeString: typeString, object.TypeList: typeList, object.TypeHash: typeHash, object.TypeSet: typeSet,
		object.TypeZSet: typeZSet, object.TypeStream: typeStream3, object.TypeBloom: typeModule,
	}[o.Type()]
}

func (e *Encoder) value(t byte, o *object.Object) {
	switch v := o.Value(); t {
	case typeString:
		if n, ok := o.Int(); !ok || !e.integer(n) {
			e.string(o.Text())
		}
	case typeList:
		e.list(list.Of(v), &v.Scratch[0])
	case typeHash:
		e.hash(hash.Of(v))
	case typeHashDeadlines:
		e.hashWithDeadlines(hash.Of(v))
	case typeSet:
		e.set(set.Of(v), &v.Scratch[0])
	case typeSetIntset:
		e.intset(set.Of(v))
	case typeZSet:
		e.zset(zset.Of(v))
	case typeStream3:
		e.stream(stream.Of(v))
	case typeModule:
		e.bloom(bloom.Of(v))
	}
}

func (e *Encoder) list(l list.List, room *datatypes.Digits) {
	e.count(l.Len())
	for element := range l.Elements {
		e.element(element, room)
	}
}

// element writes one of a list or a set, without spelling out a number that has a short form.
func (e *Encoder) element(element listpack.Element, room *datatypes.Digits) {
	if n, ok := element.Int(); !ok || !e.integer(n) {
		e.text(element.Text(room))
	}
	e.breathe()
}

// beforeAll is a time at which no field is due.
const beforeAll = math.MinInt64

func (e *Encoder) hash(h hash.Hash) {
	e.count(h.Len())
	h.Each(beforeAll, func(field, value []byte, _ int64) { e.field(field, value) })
}

func (e *Encoder) hashWithDeadlines(h hash.Hash) {
	earliest := h.Earliest()
	e.time(e.Now.ToWall(earliest))
	e.count(h.Len())
	h.Each(beforeAll, func(field, value []byte, deadline int64) {
		if deadline == hash.Never {
			e.length(0)
		} else {
			e.length(uint64(deadline-earliest) + 1)
		}
		e.field(field, value)
	})
}

func (e *Encoder) field(field, value []byte) {
	e.text(field)
	e.text(value)
	e.breathe()
}

func (e *Encoder) set(s set.Set, room *datatypes.Digits) {
	e.count(s.Len())
	for member := range s.Elements {
		e.element(member, room)
	}
}

func (e *Encoder) zset(z zset.ZSet) {
	e.count(z.Len())
	for member, score := range z.Range(zset.Span{To: z.Len()}, false) {
		e.text(member)
		e.double(score)
		e.breathe()
	}
}

func (e *Encoder) bloom(c bloom.Chain) {
	unsigned := func(numbers ...int64) {
		for _, n := range numbers {
			e.byte(itemUnsigned)
			e.length(uint64(n))
		}
	}
	double := func(f float64) {
		e.byte(itemDouble)
		e.double(f)
	}
	expansion, _ := c.Expansion()
	e.length(bloomModule)
	unsigned(int64(c.Len()), int64(len(c.Filters())), int64(c.Options()), int64(expansion))
	for i, f := range c.Filters() {
		unsigned(f.Capacity)
		double(f.ErrorRate)
		unsigned(int64(f.Hashes))
		double(f.BitsPerItem)
		unsigned(8*f.Bytes, 0)
		e.byte(itemString)
		e.string(c.Bits(i))
		unsigned(f.Items)
	}
	e.byte(itemEnd)
}
