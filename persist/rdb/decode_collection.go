package rdb

import (
	"math"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/datatypes/hash"
	"miniredisd/datatypes/list"
	"miniredisd/datatypes/listpack"
	"miniredisd/datatypes/set"
	"miniredisd/datatypes/stream"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/number"
)

// A batch is what is on its way into a collection. One that may be small comes in one batch, and
// is laid out in one step. A large one comes in many, and the buckets for each are prefetched
// together.
type batch struct {
	listpack.Batch
	scores    []float64
	deadlines []int64

	zsets   zset.Loader
	streams stream.Loader
}

func (b *batch) reset() {
	b.Reset()
	b.scores, b.deadlines = b.scores[:0], b.deadlines[:0]
}

// gather reads a string into the batch.
func (d *decoder) gather() { d.batch.Add(d.raw()) }

// inBatches reads a count and that many records, and has them loaded. A batch ends early only once
// it is plain that the collection is past the limits.
func (d *decoder) inBatches(limits datatypes.PackLimits, read func(), load func(total int)) {
	const enoughRecords, enoughText = 256, 64 << 10
	b, total := &d.batch, d.count()
	for left := total; left > 0; {
		b.reset()
		for n := 1; left > 0; n++ {
			read()
			left--
			if n >= enoughRecords && total > limits.Entries || b.Size() >= enoughText && int64(b.Longest()) > limits.Value {
				break
			}
		}
		load(total)
	}
}

// unpack reads the compact layout that goes with a type into the batch.
func (d *decoder) unpack(t byte) *listpack.Batch {
	d.batch.reset()
	c := d.open(t)
	for c.more() {
		d.batch.Add(c.next())
	}
	return &d.batch.Batch
}

func (d *decoder) list(t byte) {
	const plainNode, packedNode = 1, 2
	l := list.Of(d.entry.Value())
	limits := list.Limits{Node: d.limits.ListMaxListpackSize, Depth: d.limits.ListCompressDepth, Alone: d.limits.ListPackedThreshold}
	switch t {
	case typeList:
		const severalNodes = 128 << 10
		for left := d.count(); left > 0; l.Load(&d.batch.Batch, limits) {
			for d.batch.reset(); left > 0 && d.batch.Size() < severalNodes; left-- {
				d.gather()
			}
		}
	case typeListZiplist:
		l.Load(d.unpack(t), limits)
	default:
		for range d.count() {
			kind := uint64(packedNode)
			if t == typeListListpacks {
				kind = d.length()
			}
			if kind == plainNode {
				l.Push(list.Right, limits, d.string())
				continue
			}
			d.require(kind == packedNode, "a list's node is of an unknown kind")
			l.Load(d.unpack(t), limits)
		}
	}
}

func (d *decoder) set(t byte) {
	limits := set.Limits{
		Integers: d.limits.SetMaxIntsetEntries,
		Pack:     datatypes.PackLimits{Entries: d.limits.SetMaxListpackEntries, Value: int64(d.limits.SetMaxListpackValue)},
	}
	b, s := &d.batch, set.Of(d.entry.Value())
	load := func(total int) { d.require(total == 0 || s.Load(&b.Batch, total, limits), "a set has a member twice") }
	switch t {
	case typeSet:
		either := datatypes.PackLimits{Entries: max(limits.Integers, limits.Pack.Entries), Value: limits.Pack.Value}
		d.inBatches(either, d.gather, load)
	case typeSetIntset:
		if integers := d.intset(); !s.LoadIntegers(integers, limits) {
			b.reset()
			for _, n := range integers {
				b.Add(listpack.Int(n))
			}
			load(b.Len())
		}
	default:
		load(d.unpack(t).Len())
	}
}

func (d *decoder) zset(t byte) {
	b := &d.batch
	limits := datatypes.PackLimits{Entries: d.limits.ZSetMaxListpackEntries, Value: d.limits.ZSetMaxListpackValue}
	load := func(total int) {
		d.require(!slices.ContainsFunc(b.scores, math.IsNaN), "a score is not a number")
		d.require(b.zsets.Load(zset.Of(d.entry.Value()), &b.Batch, b.scores, total, limits), "a sorted set has a member twice")
	}
	switch t {
	case typeZSet:
		d.inBatches(limits, func() { d.gather(); b.scores = append(b.scores, d.double()) }, load)
	case typeZSetText:
		d.inBatches(limits, func() { d.gather(); b.scores = append(b.scores, d.textScore()) }, load)
	default:
		b.reset()
		c := d.open(t)
		for c.more() {
			b.Add(c.next())
			b.scores = append(b.scores, scoreOf(c.next()))
		}
		load(len(b.scores))
		d.require(slices.IsSorted(b.scores), "a sorted set is out of order")
	}
}

// textScore reads a score as Redis 3 wrote it: text behind a length, or one of three marks.
func (d *decoder) textScore() float64 {
	const firstMark = 253
	n := int(d.byte())
	if n >= firstMark {
		return [...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[n-firstMark]
	}
	return scoreOf(listpack.Bytes(d.bytes(n)))
}

// scoreOf returns the number that an element spells, or NaN.
func scoreOf(e listpack.Element) float64 {
	if n, ok := e.Int(); ok {
		return float64(n)
	}
	if score, ok := number.ParseDouble(e.Text(nil)); ok {
		return score
	}
	return math.NaN()
}

// maxFieldDeadline is the latest that Redis allows, in the year 10889.
const maxFieldDeadline = 1<<48 - 1

func (d *decoder) hash(t byte) {
	b, h := &d.batch, hash.Of(d.entry.Value())
	limits := datatypes.PackLimits{Entries: d.limits.HashMaxListpackEntries, Value: d.limits.HashMaxListpackValue}
	load := func(total int) { d.require(h.Load(&b.Batch, b.deadlines, total, limits), "a hash has a field twice") }
	pair := func() { d.gather(); d.gather() }

	switch t {
	case typeHash:
		d.inBatches(limits, pair, load)
	case typeHashValkey:
		d.inBatches(limits, func() {
			pair()
			wall := d.time()
			d.fieldDeadline(min(wall, maxFieldDeadline), wall != -1)
		}, load)
	case typeHashDeadlines:
		earliest := d.time()
		d.inBatches(limits, func() {
			after := d.count()
			d.fieldDeadline(earliest+int64(after)-1, after != 0)
			pair()
		}, load)
	case typeHashListpackTimed:
		d.time() // The earliest deadline, which the fields give anyway.
		b.reset()
		c := d.open(t)
		for c.more() {
			b.Add(c.next())
			b.Add(c.next())
			wall := c.int()
			d.fieldDeadline(wall, wall != 0)
		}
		load(len(b.deadlines))
	default:
		d.require(d.unpack(t).Len()%2 == 0, "a hash's last pair is incomplete")
		load(b.Len() / 2)
	}
}

// fieldDeadline adds the next field's deadline to the batch.
func (d *decoder) fieldDeadline(wall int64, hasOne bool) {
	deadline := int64(hash.Never)
	if hasOne {
		d.require(0 <= wall && wall <= maxFieldDeadline, "a field's deadline is out of range")
		deadline = max(d.now.ToExpiry(wall), 1)
	}
	d.batch.deadlines = append(d.batch.deadlines, deadline)
}
