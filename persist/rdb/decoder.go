package rdb

import (
	"encoding/binary"
	"errors"
	"slices"

	"miniredisd/datatypes/listpack"
	"miniredisd/internal/clock"
	"miniredisd/internal/config"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

// A decoder turns values into entries that are in no database.
type decoder struct {
	source
	ks      *keyspace.Keyspace
	limits  *config.Encodings
	now     clock.Reading
	version int

	entry    *object.Object // the one being built, if it exists
	unpacked []listpack.Element
	integers []int64
	batch    batch
}

// ErrFooter means that a payload is not from DUMP, has been altered, or is from too new a server.
var ErrFooter = errors.New("the payload's version or checksum is wrong")

// Restore makes o the value in a payload, as an entry that has no key and is in no database.
// Hash fields that are due are kept. After an error, o is no entry.
func Restore(o *object.Object, payload []byte, ks *keyspace.Keyspace, settings *config.Config, now clock.Reading) error {
	s, version, err := openPayload(payload, settings)
	if err != nil {
		return err
	}
	d := decoder{source: s, ks: ks, limits: &settings.Encodings, now: now, version: version, entry: o}
	if failure := try(func() {
		d.value(d.byte(), nil, object.NoDeadline)
		d.require(!d.spent(), "a collection is empty")
	}); failure != nil {
		d.discard()
		return failure
	}
	return nil
}

// openPayload checks a payload's footer, and returns what comes before it.
func openPayload(payload []byte, settings *config.Config) (body source, version int, err error) {
	const footerSize = 2 + checksumSize
	end := len(payload) - footerSize
	if end < 0 {
		return body, 0, ErrFooter
	}
	version, crc := int(binary.LittleEndian.Uint16(payload[end:])), binary.LittleEndian.Uint64(payload[end+2:])
	if version > newestVersion && version != valkeyVersion || crc != 0 && crc != checksum(0, payload[:end+2]) {
		return body, 0, ErrFooter
	}
	return source{window: slices.Clip(payload[:end]), maxString: int(max(settings.ProtoMaxBulkLen, 512<<20))}, version, nil
}

// discard frees the entry, if there is one.
func (d *decoder) discard() {
	if d.entry.Exists() {
		d.ks.FreeLoose(d.entry)
	}
}

func (d *decoder) spent() bool {
	return d.entry.Type() != object.TypeString && d.entry.Collection().Spent()
}

// value reads a value of some type into the entry.
func (d *decoder) value(t byte, key []byte, deadline int64) {
	if t == typeString {
		s := d.stringValue()
		d.ks.NewEntry(d.entry, key, deadline, s.Size())
		d.entry.PutString(s)
		return
	}

	held := d.heldAs(t)
	d.ks.NewEntry(d.entry, key, deadline, 0)
	d.entry.PutEmpty(held)
	switch held {
	case object.TypeList:
		d.list(t)
	case object.TypeHash:
		d.hash(t)
	case object.TypeSet:
		d.set(t)
	case object.TypeZSet:
		d.zset(t)
	case object.TypeStream:
		d.stream(t)
	default:
		d.module()
	}
}

func (d *decoder) stringValue() object.String {
	e := d.raw()
	if n, ok := e.Int(); ok {
		return object.Int(n)
	}
	return object.Compact(e.Text(nil))
}

// heldAs returns the collection that one of the format's types becomes.
func (d *decoder) heldAs(t byte) object.Type {
	switch t {
	case typeList, typeListZiplist, typeListZiplists, typeListListpacks:
		return object.TypeList
	case typeHash, typeHashZipmap, typeHashZiplist, typeHashListpack, typeHashDeadlines, typeHashListpackTimed:
		return object.TypeHash
	case typeSet, typeSetIntset, typeSetListpack:
		return object.TypeSet
	case typeZSet, typeZSetText, typeZSetZiplist, typeZSetListpack:
		return object.TypeZSet
	case typeStream1, typeStream2, typeStream3, typeStream4, typeStream5:
		return object.TypeStream
	case typeModule:
		return object.TypeBloom
	case typeArray:
		d.refuse("an array (a type of Redis 8)")
	}
	// Redis used this number only in trial releases, and for another layout.
	if t != typeHashValkey || d.version != valkeyVersion {
		d.failf("type %d is unknown", t)
	}
	return object.TypeHash
}
