package rdb

import (
	"fmt"
	"math"

	"miniredisd/datatypes/bloom"
)

// refuseModule fails, naming the module that an ID stands for.
func (d *decoder) refuseModule(id uint64) {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	const versionBits = 10
	var name []byte
	for shift := 64 - 6; shift >= versionBits; shift -= 6 {
		name = append(name, letters[id>>shift%64])
	}
	if string(name) == "vectorset" {
		d.refuse("a vector set (a type of Redis 8)")
	}
	d.refuse(fmt.Sprintf("data of the module %s, version %d", name, id%(1<<versionBits)))
}

func (d *decoder) item(tag uint64) { d.require(d.length() == tag, "a Bloom filter is malformed") }

func (d *decoder) unsignedItem() int64 {
	d.item(itemUnsigned)
	return int64(d.count())
}

func (d *decoder) smallItem() uint32 { return uint32(min(d.unsignedItem(), math.MaxUint32)) }

func (d *decoder) doubleItem() float64 {
	d.item(itemDouble)
	return d.double()
}

// module reads a module's value, which must be a Bloom filter.
func (d *decoder) module() {
	if id := d.length(); id != bloomModule {
		d.refuseModule(id)
	}
	const unsound = "a Bloom filter is damaged, too large, or from an early version of RedisBloom"
	c := bloom.Of(d.entry.Value())
	items, filters := d.unsignedItem(), d.smallItem()
	d.require(c.LoadShape(filters, d.smallItem(), d.smallItem()) == nil, unsound)
	for i := range filters {
		f := bloom.Filter{Capacity: d.unsignedItem(), ErrorRate: d.doubleItem(), Hashes: int(d.smallItem()), BitsPerItem: d.doubleItem()}
		bits, log2Bits := d.unsignedItem(), d.unsignedItem()
		f.Bytes = bits / 8
		d.item(itemString)
		d.require(bits%8 == 0 && log2Bits == 0 && c.LoadFilter(f, d.string()) == nil, unsound)
		c.Filters()[i].Items = d.unsignedItem()
	}
	d.item(itemEnd)
	d.require(c.Check() == nil && int64(c.Len()) == items, unsound)
}
