package object

import (
	"miniredisd/datatypes"
	"miniredisd/datatypes/bloom"
	"miniredisd/datatypes/hash"
	"miniredisd/datatypes/list"
	"miniredisd/datatypes/set"
	"miniredisd/datatypes/stream"
	"miniredisd/datatypes/zset"
)

// A Type is what commands a value answers to. Bitmaps and HyperLogLogs are strings, and a
// geospatial index is a sorted set.
type Type uint8

// The types.
const (
	TypeString Type = iota
	TypeList
	TypeHash
	TypeSet
	TypeZSet
	TypeStream
	TypeBloom
)

// String returns the name that the TYPE command gives.
func (t Type) String() string {
	return [...]string{"string", "list", "hash", "set", "zset", "stream", "MBbloom--"}[t]
}

// A kind says how to read the value part of an entry. There is one for each encoding of a string,
// and then one for each other type, which records its encoding for itself.
type kind uint8

const (
	kindInt kind = iota
	kindEmbstr
	kindRaw
)

func (o *Object) kind() kind { return kind(o.value.Block()[0] & kindMask) }

func (o *Object) setKind(k kind) {
	flags := &o.value.Block()[0]
	*flags = *flags&^kindMask | byte(k)
}

// Type returns the value's type.
func (o *Object) Type() Type { return Type(max(o.kind(), kindRaw) - kindRaw) }

// Collection returns the value as a collection, or nil if it is a string.
func (o *Object) Collection() datatypes.Collection {
	switch o.Type() {
	case TypeList:
		return list.Of(&o.value)
	case TypeHash:
		return hash.Of(&o.value)
	case TypeSet:
		return set.Of(&o.value)
	case TypeZSet:
		return zset.Of(&o.value)
	case TypeStream:
		return stream.Of(&o.value)
	case TypeBloom:
		return bloom.Of(&o.value)
	default:
		return nil
	}
}

// PutEmpty stores an empty collection in an entry that has been made ready for a new value.
func (o *Object) PutEmpty(t Type) {
	o.setKind(kindRaw + kind(t))
	switch t {
	case TypeList:
		list.Create(&o.value)
	case TypeHash:
		hash.Create(&o.value)
	case TypeSet:
		set.Create(&o.value)
	case TypeZSet:
		zset.Create(&o.value)
	case TypeStream:
		stream.Create(&o.value)
	case TypeBloom:
		bloom.Create(&o.value)
	case TypeString:
		panic("object: a string is not a collection")
	}
}
