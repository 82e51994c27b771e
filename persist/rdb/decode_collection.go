package rdb

import (
	"math"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/datatypes/hash"
	"miniredisd/datatypes/list"
	"miniredisd/datatypes/listpack"
	"miniredisd/datatypes/set"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/number"
)

// A batch is elements on their way into a hash, a set or a sorted set. A collection that may be
// small comes in one batch, and is laid out in one step. A large one comes in many, and the
// buckets for each are prefetched together.
type batch struct {
	elements  []listpack.Element
	text      []byte // what they refer to, if it had to be copied
	longest   int
	scores    []float64
	deadlines []int64

	zsets zset.Loader
}

func (b *batch) reset() {
	b.elements, b.text, b.scores, b.deadlines, b.longest = b.elements[:0], b.text[:0], b.scores[:0], b.deadlines[:0], 0
}

// gather reads a string into the batch.
func (d *decoder) gather() {
	b, e := &d.batch, d.raw()
	if _, isInt := e.Int(); !isInt {
		start := len(b.text)
		b.text = append(b.text, e.Text(nil)...)
		e, b.longest = listpack.Of(b.text[start:]), max(b.longest, len(b.text)-start)
	}
	b.elements = append(b.elements, e)
}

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
			if n >= enoughRecords && total > limits.Entries || len(b.text) >= enoughText && int64(b.longest) > limits.Value {
				break
			}
		}
		load(total)
	}
}

// unpack reads the compact layout that goes with a type, which has so many elements to a record.
func (d *decoder) unpack(t byte, stride int) (elements []listpack.Element) {
	switch t {
	case typeHashZipmap:
		elements = d.zipmap()
	case typeSetIntset:
		elements = d.intset()
	case typeListZiplist, typeListZiplists, typeHashZiplist, typeZSetZiplist:
		elements = d.ziplist()
	default:
		elements = d.listpack()
	}
	d.require(len(elements)%stride == 0, "a container's last record is incomplete")
	d.batch.reset()
	return elements
}

func (d *decoder) list(t byte) {
	const plainNode, packedNode = 1, 2
	l := list.Of(d.entry.Value())
	limits := list.Limits{Node: d.limits.ListMaxListpackSize, Depth: d.limits.ListCompressDepth, Alone: d.limits.ListPackedThreshold}
	switch t {
	case typeList:
		const severalNodes = 128 << 10
		for left := d.count(); left > 0; l.Load(d.batch.elements, limits) {
			for d.batch.reset(); left > 0 && len(d.batch.text)+len(d.batch.elements)*4 < severalNodes; left-- {
				d.gather()
			}
		}
	case typeListZiplist:
		l.Load(d.unpack(t, 1), limits)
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
			l.Load(d.unpack(t, 1), limits)
		}
	}
}

func (d *decoder) set(t byte) {
	limits := set.Limits{
		Integers: d.limits.SetMaxIntsetEntries,
		Pack:     datatypes.PackLimits{Entries: d.limits.SetMaxListpackEntries, Value: int64(d.limits.SetMaxListpackValue)},
	}
	load := func(members []listpack.Element, total int) {
		d.require(total == 0 || set.Of(d.entry.Value()).Load(members, total, limits), "a set has a member twice")
	}
	if t != typeSet {
		members := d.unpack(t, 1)
		load(members, len(members))
		return
	}
	either := datatypes.PackLimits{Entries: max(limits.Integers, limits.Pack.Entries), Value: limits.Pack.Value}
	d.inBatches(either, d.gather, func(total int) { load(d.batch.elements, total) })
}

func (d *decoder) zset(t byte) {
	b := &d.batch
	limits := datatypes.PackLimits{Entries: d.limits.ZSetMaxListpackEntries, Value: d.limits.ZSetMaxListpackValue}
	load := func(total int) {
		d.require(!slices.ContainsFunc(b.scores, math.IsNaN), "a score is not a number")
		d.require(b.zsets.Load(zset.Of(d.entry.Value()), b.elements, b.scores, total, limits), "a sorted set has a member twice")
	}
	switch t {
	case typeZSet:
		d.inBatches(limits, func() { d.gather(); b.scores = append(b.scores, d.double()) }, load)
	case typeZSetText:
		d.inBatches(limits, func() { d.gather(); b.scores = append(b.scores, d.textScore()) }, load)
	default:
		for pair := range slices.Chunk(d.unpack(t, 2), 2) {
			b.elements, b.scores = append(b.elements, pair[0]), append(b.scores, scoreOf(pair[1]))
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
	return scoreOf(listpack.Of(d.bytes(n)))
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
	load := func(pairs []listpack.Element, total int) {
		d.require(h.Load(pairs, b.deadlines, total, limits), "a hash has a field twice")
	}
	loadBatch := func(total int) { load(b.elements, total) }
	pair := func() { d.gather(); d.gather() }

	switch t {
	case typeHash:
		d.inBatches(limits, pair, loadBatch)
	case typeHashValkey:
		d.inBatches(limits, func() {
			pair()
			wall := d.time()
			d.fieldDeadline(min(wall, maxFieldDeadline), wall != -1)
		}, loadBatch)
	case typeHashDeadlines:
		earliest := d.time()
		d.inBatches(limits, func() {
			after := d.count()
			d.fieldDeadline(earliest+int64(after)-1, after != 0)
			pair()
		}, loadBatch)
	case typeHashListpackTimed:
		d.time() // The earliest deadline, which the fields give anyway.
		for triple := range slices.Chunk(d.unpack(t, 3), 3) {
			wall, isInt := triple[2].Int()
			d.require(isInt, "a field's deadline is not a number")
			d.fieldDeadline(wall, wall != 0)
			b.elements = append(b.elements, triple[:2]...)
		}
		loadBatch(len(b.deadlines))
	default:
		pairs := d.unpack(t, 2)
		load(pairs, len(pairs)/2)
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
