package debug

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"

	"miniredisd/datatypes"
	"miniredisd/datatypes/bloom"
	"miniredisd/datatypes/hash"
	"miniredisd/datatypes/list"
	"miniredisd/datatypes/set"
	"miniredisd/datatypes/stream"
	"miniredisd/datatypes/zset"
	"miniredisd/internal/engine"
	"miniredisd/object"
)

// A digest sums up data, so that two copies can be compared. It depends on what the data means
// and not on its encoding. Parts whose order matters are chained with then, and parts in no
// particular order are added up. The digest of nothing is zero.
type digest uint64

func (d digest) then(b []byte) digest {
	var h xxhash.Digest
	h.ResetWithSeed(uint64(d))
	_, _ = h.Write(b) // It never fails.
	return digest(h.Sum64())
}

func (d digest) thenInts(numbers ...uint64) digest {
	for _, n := range numbers {
		var room [8]byte
		d = d.then(binary.LittleEndian.AppendUint64(room[:0], n))
	}
	return d
}

// String has the width of Redis's digests, which are SHA-1.
func (d digest) String() string { return fmt.Sprintf("%040x", uint64(d)) }

func digestAll(c *engine.Ctx) error {
	var sum digest
	for db := range c.Engine.Keyspace.InUse() {
		for o := range c.All(db) {
			sum += digestOf(c, o).then(o.Key()).thenInts(uint64(db.Index()))
		}
	}
	return c.Reply.Status(sum.String())
}

func digestValues(c *engine.Ctx) error {
	c.Reply.Array(c.Argc() - 2)
	for _, name := range c.Args(2) {
		var d digest
		if o := c.Stored(name); o != nil {
			d = digestOf(c, o)
		}
		c.Reply.Status(d.String())
	}
	return nil
}

// digestOf covers a value and whether it expires, but not when: copies made a moment apart differ
// in that.
func digestOf(c *engine.Ctx, o *object.Object) (d digest) {
	switch v := o.Value(); o.Type() {
	case object.TypeString:
		d = d.then(o.Text())
	case object.TypeList:
		l := list.Of(v)
		for element := range l.Walk(list.Left, 0, l.Len()) {
			d = d.then(element)
		}
	case object.TypeHash:
		hash.Of(v).Each(c.Now.Expiry, func(field, value []byte, deadline int64) {
			d += digest(0).then(field).then(value).thenInts(bit(deadline != hash.Never))
		})
	case object.TypeSet:
		for member := range set.Of(v).All() {
			d += digest(0).then(member)
		}
	case object.TypeZSet:
		for member, score := range zset.Of(v).All() {
			d = d.then(member).thenInts(math.Float64bits(score + 0)) // Adding zero turns -0 into 0.
		}
	case object.TypeStream:
		d = digestOfStream(stream.Of(v))
	case object.TypeBloom:
		d = digestOfBloom(bloom.Of(v))
	}
	return d.thenInts(uint64(o.Type()), bit(o.Deadline() != object.NoDeadline))
}

func digestOfStream(s stream.Stream) (d digest) {
	var room [2]datatypes.Digits
	s.Ascend(stream.ID{}, stream.MaxID(), func(e stream.Entry) bool {
		d = d.thenInts(e.ID.Ms, e.ID.Seq)
		for range e.Fields {
			name, value := e.Next(&room)
			d = d.then(name).then(value)
		}
		return true
	})
	return d
}

func digestOfBloom(chain bloom.Chain) digest {
	d := digest(0).then(chain.Header())
	for offset := int64(0); offset < chain.Bytes(); {
		chunk := chain.Chunk(offset)
		d, offset = d.then(chunk), offset+int64(len(chunk))
	}
	return d
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
