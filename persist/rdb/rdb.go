// Package rdb reads and writes Redis's snapshot format, and the payloads of DUMP and RESTORE.
//
// # Layout
//
//	file      | "REDIS0011" | record | record | … | ff | checksum |
//	record    | opcode | operands |            which database follows, a deadline, a remark …
//	          | type | key | value |
//	payload   | type | value | version | checksum |
//
// Nearly everything is made of lengths and strings. The first byte of either says what follows:
//
//	00nnnnnn                a length of 6 bits
//	01nnnnnn nnnnnnnn       of 14 bits
//	80, 81                  of 32 or 64 bits, big-endian; in a string, that many bytes come next
//	c0, c1, c2              a string that spells an integer of 8, 16 or 32 bits, little-endian
//	c3                      a compressed string: two lengths, packed and plain, then LZF
//
// # Versions
//
// Redis writes a small collection as a copy of its memory, so each layout that it has ever used
// is a type of its own, and all must be read. Only the plain types, a count and then strings, and
// the intset are written here. Every server reads those, and chooses its own layout for them. Files
// are version 11, the latest that Redis 7.2 and Valkey share, unless a hash field has a deadline,
// which takes version 12.
//
// # Trust
//
// Nothing that is read is trusted. Values are built from their elements, never adopted as bytes,
// and memory is taken as bytes arrive rather than as lengths announce them.
package rdb

const (
	plainVersion  = 11
	fieldsVersion = 12 // the first in which hash fields have deadlines
	newestVersion = 14
	valkeyVersion = 80

	magicSize    = len("REDIS0011")
	checksumSize = 8
)

func versionFor(fieldDeadlines bool) int {
	if fieldDeadlines {
		return fieldsVersion
	}
	return plainVersion
}

// The first bytes of lengths and strings.
const (
	length14 = 0x40
	length32 = 0x80
	length64 = 0x81

	stringInt8       = 0xc0
	stringInt16      = 0xc1
	stringInt32      = 0xc2
	stringCompressed = 0xc3
)

// The opcodes.
const (
	opKeyMetadata   = 243 // In Valkey's files, it is a slot that is being imported.
	opSlotSizes     = 244
	opFunction      = 245
	opEarlyFunction = 246
	opModuleAux     = 247
	opIdle          = 248
	opFrequency     = 249
	opAux           = 250
	opSizes         = 251
	opDeadline      = 252
	opDeadlineSecs  = 253
	opSelect        = 254
	opEnd           = 255
)

// The types of values.
const (
	typeString            = 0
	typeList              = 1
	typeSet               = 2
	typeZSetText          = 3
	typeHash              = 4
	typeZSet              = 5
	typeModule            = 7
	typeHashZipmap        = 9
	typeListZiplist       = 10
	typeSetIntset         = 11
	typeZSetZiplist       = 12
	typeHashZiplist       = 13
	typeListZiplists      = 14
	typeStream1           = 15
	typeHashListpack      = 16
	typeZSetListpack      = 17
	typeListListpacks     = 18
	typeStream2           = 19 // adds the stream's history
	typeSetListpack       = 20
	typeStream3           = 21 // adds when each consumer was last active
	typeHashValkey        = 22
	typeHashDeadlines     = 24
	typeHashListpackTimed = 25
	typeStream4           = 26 // adds idempotent producers
	typeStream5           = 27 // adds entries released by XNACK
	typeArray             = 28
)

// A module's value is a series of items, each behind one of these tags.
const (
	itemEnd      = 0
	itemUnsigned = 2
	itemDouble   = 4
	itemString   = 5
)

// bloomModule is the name MBbloom-- at six bits a letter, then version 4 in ten bits.
const bloomModule = 0x3016e5a289bef804

// The flags of a stream's entry.
const (
	entryDeleted   = 1
	entrySameNames = 2
)
