package rdb

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"

	"miniredisd/datatypes/hash"
	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/config"
	"miniredisd/internal/hashtable"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

// LoadOptions say how to load a file.
type LoadOptions struct {
	Config      *config.Config
	Now         clock.Reading
	KeepExpired bool // Keep the keys and fields that are due, as commands that follow may need them.
	// Meter sets how each key has been used. Nobody else may be using it. Nil will do for a new one.
	Meter *object.Meter

	// Progress, unless nil, is called after about each megabyte. An error from it ends the load.
	Progress func(offset int64) error
	// Library is given the source of each library of functions. If it is nil, a file that has one
	// is refused, since the next save would lose it.
	Library func(source []byte) error
}

// A Summary describes a file that has been loaded.
type Summary struct {
	Version int
	Size    int64 // in bytes
	Keys    int   // that were loaded
	Expired int   // keys that were left out for being due
	Checked bool  // It has a checksum.
}

// Load reads one file into ks, which nobody else may be using, and leaves r just after it. Any
// error is an *Error, and leaves ks with some of the keys.
func Load(r *bufio.Reader, ks *keyspace.Keyspace, options LoadOptions) (Summary, error) {
	if options.Meter == nil {
		options.Meter = new(object.Meter)
		options.Meter.SetTime(options.Now.Expiry)
	}
	l := &loader{options: options, db: ks.DB(0), expected: map[*keyspace.DB]int{}, decoder: decoder{
		source: source{r: r, progress: options.Progress, maxString: math.MaxUint32},
		ks:     ks, limits: &options.Config.Encodings, now: options.Now, entry: new(object.Object),
	}}
	failure := try(l.file)
	for db := range l.expected {
		db.Fit()
	}
	if failure == nil {
		return l.summary, nil
	}
	if l.inValue {
		failure.Key = append([]byte{}, l.key...)
	}
	l.discard()
	l.discardAll(l.waiting.Refs[:l.waiting.Len])
	return l.summary, failure
}

// A loader reads the records of a file.
type loader struct {
	decoder
	options LoadOptions
	summary Summary

	db       *keyspace.DB
	expected map[*keyspace.DB]int // keys; a file may come back to a database many times

	key     []byte
	inValue bool

	waiting hashtable.Batch
	offsets [hashtable.PrefetchSize]int64 // where the record of each began
}

func (l *loader) file() {
	l.magic()
	deadline, use := int64(object.NoDeadline), Use{} // of the next key
	for {
		switch op := l.byte(); op {
		case opDeadline:
			deadline = max(l.now.ToExpiry(l.time()), 0)
		case opDeadlineSecs:
			deadline = max(l.now.ToExpiry(1000*signed(l.bytes(4))), 0)
		case opIdle:
			use.Idle = int64(min(l.length(), object.AccessMask))
		case opFrequency:
			use.Frequency, use.HasFrequency = l.byte(), true
		case opEnd:
			l.adopt()
			l.end()
			return
		default:
			if op >= opKeyMetadata {
				l.record(op)
				continue
			}
			l.keyAndValue(op, deadline, use)
			deadline, use = object.NoDeadline, Use{}
		}
	}
}

func (l *loader) magic() {
	magic := string(l.bytes(magicSize))
	version, err := strconv.ParseUint(magic[len("REDIS"):], 10, 16)
	switch {
	case magic == "VALKEY080":
		version = valkeyVersion
	case magic[:len("VALKEY")] == "VALKEY", magic[:len("REDIS")] == "REDIS" && err == nil && version > newestVersion:
		l.refuse(fmt.Sprintf("data in the format %q, which is newer than it knows", magic))
	case magic[:len("REDIS")] != "REDIS" || err != nil || version == 0:
		panic(&Error{Cause: fmt.Errorf("this is not an RDB file: it starts with %q", magic)})
	}
	l.version, l.summary.Version = int(version), int(version)
}

// record reads a record that is not about the next key's life.
func (l *loader) record(op byte) {
	switch op {
	case opSelect:
		l.adopt()
		index := l.count()
		if index >= l.ks.Databases() {
			l.failf("there are keys in database %d, but the setting \"databases\" is %d", index, l.ks.Databases())
		}
		l.db = l.ks.DB(index)
	case opSizes:
		l.expected[l.db] = l.count()
		l.length()
	case opAux:
		l.raw()
		l.raw()
	case opSlotSizes:
		l.length()
		l.length()
		l.length()
	case opFunction:
		l.library(l.string())
	case opEarlyFunction:
		l.refuse("a function from a trial release of Redis 7")
	case opModuleAux:
		l.refuseModule(l.length())
	case opKeyMetadata:
		if l.version == valkeyVersion {
			l.refuse("a slot that Valkey was importing")
		}
		l.refuse("a module's metadata about a key")
	}
}

func (l *loader) library(source []byte) {
	if l.options.Library == nil {
		firstLine, _, _ := bytes.Cut(source, []byte("\n"))
		l.refuse(fmt.Sprintf("a library of functions (%.100q)", firstLine))
	}
	if err := l.options.Library(source); err != nil {
		l.failf("%w", err)
	}
}

func (l *loader) keyAndValue(t byte, deadline int64, use Use) {
	l.offsets[l.waiting.Len] = l.offset() - 1
	l.key = append(l.key[:0], l.string()...)
	l.inValue = true
	l.value(t, l.key, deadline)
	l.inValue = false

	switch {
	case t != typeString && l.spent():
		l.discard() // Old versions of Redis sometimes saved an empty collection.
	case (t != typeString || deadline != object.NoDeadline) && l.expire():
		l.summary.Expired++
		l.discard()
	default:
		use.Apply(l.options.Meter, l.entry)
		ref := l.entry.Ref()
		if l.entry.Close(); l.db.Queue(&l.waiting, ref) {
			l.adopt()
		}
	}
}

// expire removes the entry's fields that are due, and reports whether the whole of it is.
func (l *loader) expire() (gone bool) {
	now := l.now.Expiry
	if l.options.KeepExpired {
		now = beforeAll
	}
	if l.entry.Type() == object.TypeHash {
		h := hash.Of(l.entry.Value())
		for h.Earliest() < now {
			h.ExpireSome(now, func([]byte) {})
		}
		l.entry.SetFieldsExpire(h.Earliest() != hash.Never)
		gone = h.Spent()
	}
	deadline := l.entry.Deadline()
	return gone || deadline != object.NoDeadline && deadline < now
}

// adopt puts the waiting entries in the database.
func (l *loader) adopt() {
	adopted, rejected := l.db.Adopt(&l.waiting, l.expected[l.db])
	l.summary.Keys += len(adopted)
	if len(rejected) > 0 {
		key := bytes.Clone(l.db.Name(rejected[0]))
		l.discardAll(rejected)
		panic(&Error{Offset: l.offsets[len(adopted)], Key: key, Cause: errors.New("the key is there twice")})
	}
}

func (l *loader) discardAll(refs []arena.Ref) {
	for _, ref := range refs {
		l.db.Peek(l.entry, ref)
		l.discard()
	}
}

func (l *loader) end() {
	const firstWithChecksum = 5
	l.release()
	if computed := l.crc; l.version >= firstWithChecksum {
		stored := binary.LittleEndian.Uint64(l.bytes(checksumSize))
		l.summary.Checked = stored != 0 // Redis writes zero under "rdbchecksum no".
		l.require(stored == computed || stored == 0, "the checksum is wrong, so the damage may be anywhere before this")
		l.release()
	}
	l.summary.Size = l.offset()
}
