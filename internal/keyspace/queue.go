package keyspace

import (
	"fmt"

	"miniredisd/internal/arena"
	"miniredisd/object"
)

// Under a FIFO policy, and only then, each database keeps a queue of its keys as they were created.
//
//	place     0     1     2     3     4     5
//	record  | key |     | key | key |     | key |  <- new keys
//	                      |  ^
//	              by hash v  | by the access field, which holds the place
//	                      entry
//
// A record names its key by hash, so entries are free to move. An entry finds its record in one
// step, so deleting a key blanks its record at once: none is ever stale, and a key that is created
// again goes to the back. Once blanks waste too much, a squeeze closes them up, a few records for
// each further deletion, and tells the entries their new places.
//
// The queue belongs to the database, so it is swapped and flushed along with the keys.
type queue struct {
	chunks []chunk
	base   int // the place where the first chunk starts
	tail   int // the place for the next record
	blocks int // how many chunks have memory

	// These are indexed by a scope.
	count [2]int
	first [2]int // no record of the scope has an earlier place

	squeezing   bool
	read, write int // a squeeze has left blanks between these places

	offered int // how far relocate has got
}

// The scopes.
const (
	allKeys = iota
	volatileKeys
)

func scopeOf(volatile bool) int {
	if volatile {
		return volatileKeys
	}
	return allKeys
}

const (
	chunkLen  = 256
	chunkSize = chunkLen * 16
)

// A chunk has memory only while it has records.
type chunk struct {
	records arena.Ref
	count   [2]int32
}

type record struct {
	hash uint64
	// The key's serial number, which orders it among other databases' keys, and in the lowest bit
	// its narrowest scope. Zero is a blank.
	birth uint64
}

func (r record) scope() int { return int(r.birth & 1) }

func (q *queue) chunkAt(place int) *chunk { return &q.chunks[(place-q.base)/chunkLen] }

func (q *queue) at(a *arena.Arena, place int) record {
	if c := q.chunkAt(place); c.records != 0 {
		return *arena.At[record](a, c.records, place%chunkLen)
	}
	return record{}
}

// put fills a blank place, which may be the one after the last chunk.
func (q *queue) put(a *arena.Arena, place int, r record) {
	if place == q.base+len(q.chunks)*chunkLen {
		q.chunks = append(q.chunks, chunk{})
	}
	c := q.chunkAt(place)
	if c.records == 0 {
		var block []byte
		c.records, block = a.Alloc(chunkSize)
		clear(block)
		q.blocks++
	}
	*arena.At[record](a, c.records, place%chunkLen) = r
	q.tally(place, r, 1)
}

func (q *queue) blank(a *arena.Arena, place int) {
	c := q.chunkAt(place)
	r := arena.At[record](a, c.records, place%chunkLen)
	q.tally(place, *r, -1)
	if *r = (record{}); c.count[allKeys] == 0 {
		a.Free(c.records)
		c.records = 0
		q.blocks--
	}
}

// tally counts a record in or out.
func (q *queue) tally(place int, r record, change int) {
	c := q.chunkAt(place)
	for scope := range r.scope() + 1 {
		c.count[scope] += int32(change)
		q.count[scope] += change
		q.first[scope] = min(q.first[scope], place)
	}
}

// next returns the first place from one on with a record of a scope, or the tail.
func (q *queue) next(a *arena.Arena, place, scope int) int {
	for place = max(place, q.base); place < q.tail; place++ {
		if q.chunkAt(place).count[scope] == 0 {
			place |= chunkLen - 1
		} else if r := q.at(a, place); r.birth != 0 && r.scope() >= scope {
			return place
		}
	}
	return q.tail
}

// placeOf finds the record of an entry, which has none if it is older than the queue. The access
// field has only the low bits of the place, so in a very long queue there are a few to try.
func (db *DB) placeOf(o *object.Object, hash uint64) (place int, found bool) {
	q := &db.queue
	for place = q.base + (int(o.Access())-q.base)&object.AccessMask; place < q.tail; place += object.AccessMask + 1 {
		if r := q.at(db.table.Arena, place); r.birth != 0 && r.hash == hash {
			return place, true
		}
	}
	return 0, false
}

// entryAt finds the entry of a record.
func (db *DB) entryAt(o *object.Object, place int, r record) {
	for ref := range db.table.Tagged(r.hash) {
		if db.Peek(o, ref); o.Access() == uint32(place)&object.AccessMask && db.Hash(ref) == r.hash {
			return
		}
	}
	panic("keyspace: a key in the queue is not in the table")
}

// Unqueued reports whether the key is due for Enqueue: it has been created since it was opened.
// So is one from before the queue that has just gained a deadline, or else a volatile policy
// would have to search the whole table for each such key.
func (k *Key) Unqueued() bool { return k.unqueued }

// Enqueue puts such a key at the back. Serial numbers start at 1 and rise.
func (k *Key) Enqueue(serial uint64) {
	q := &k.db.queue
	q.put(k.db.table.Arena, q.tail, record{k.hash, serial<<1 | uint64(scopeOf(k.Deadline() != object.NoDeadline))})
	k.SetUntimed(uint32(q.tail))
	q.tail++
	k.unqueued = false
}

// requeue notes that a key has gained or lost its deadline. It keeps its place.
func (k *Key) requeue(volatile bool) {
	q, a := &k.db.queue, k.db.table.Arena
	if place, found := k.db.placeOf(&k.Object, k.hash); found {
		r := arena.At[record](a, q.chunkAt(place).records, place%chunkLen)
		q.tally(place, *r, -1)
		r.birth = r.birth&^1 | uint64(scopeOf(volatile))
		q.tally(place, *r, 1)
	} else if volatile {
		k.unqueued = true
	}
}

// dequeue must come before a key is removed.
func (k *Key) dequeue() {
	db, q := k.db, &k.db.queue
	place, found := db.placeOf(&k.Object, k.hash)
	if !found {
		return
	}
	if q.blank(db.table.Arena, place); q.count[allKeys] == 0 {
		*q = queue{chunks: q.chunks[:0]}
		return
	}
	for q.chunks[0].records == 0 {
		q.chunks, q.base = q.chunks[1:], q.base+chunkLen
	}
	if q.squeezing {
		db.squeeze()
	} else if n := q.count[allKeys] + 2*chunkLen; q.blocks*chunkLen > n+n/2 || q.tail-q.base > 8*n {
		q.squeezing, q.read, q.write = true, 0, 0
	}
}

// squeeze moves a few records forward over the blanks, keeping their order.
func (db *DB) squeeze() {
	const recordsPerStep = 8
	q, a := &db.queue, db.table.Arena
	q.write = max(q.write, q.base)
	var o object.Object
	for range recordsPerStep {
		if q.read = q.next(a, q.read, allKeys); q.read == q.tail {
			q.tail, q.squeezing = q.write, false
			q.chunks = q.chunks[:(q.tail-q.base+chunkLen-1)/chunkLen]
			return
		}
		if q.read != q.write {
			r := q.at(a, q.read)
			db.entryAt(&o, q.read, r)
			o.SetUntimed(uint32(q.write))
			q.put(a, q.write, r)
			q.blank(a, q.read)
		}
		q.read++
		q.write++
	}
}

// Queued returns how many keys are in the queue, or how many of them have a deadline.
func (db *DB) Queued(volatile bool) int { return db.queue.count[scopeOf(volatile)] }

// InQueue reports whether an entry, whose hash is given, is in the queue.
func (db *DB) InQueue(o *object.Object, hash uint64) bool {
	_, found := db.placeOf(o, hash)
	return found
}

// FirstSerial returns the serial number of the first of the keys that Queued counts. There must be one.
func (db *DB) FirstSerial(volatile bool) uint64 {
	return db.queue.at(db.table.Arena, db.firstPlace(volatile)).birth >> 1
}

// OpenFirst opens that key for reading, and returns its hash. Now and then it prefetches those behind.
func (db *DB) OpenFirst(o *object.Object, volatile bool) (hash uint64) {
	const ahead = 32
	q, a, place := &db.queue, db.table.Arena, db.firstPlace(volatile)
	if place%ahead == 0 {
		var hashes [ahead]uint64
		var found [ahead]arena.Ref
		for i, r := range arena.ViewSlice[record](a.Bytes(q.chunkAt(place).records))[place%chunkLen:][:ahead] {
			hashes[i] = r.hash
		}
		db.table.Prefetch(hashes[:], found[:])
	}
	r := q.at(a, place)
	db.entryAt(o, place, r)
	return r.hash
}

func (db *DB) firstPlace(volatile bool) int {
	q, scope := &db.queue, scopeOf(volatile)
	q.first[scope] = q.next(db.table.Arena, q.first[scope], scope)
	return q.first[scope]
}

// DropQueue frees the queue, and with it the order of the keys.
func (db *DB) DropQueue() {
	for _, c := range db.queue.chunks {
		if c.records != 0 {
			db.table.Arena.Free(c.records)
		}
	}
	db.queue = queue{}
}

// relocate offers the queue's blocks to a drain. It reports whether the step ended before they did.
func (q *queue) relocate(d *arena.Drain) (more bool) {
	for q.offered = max(q.offered, q.base); q.offered < q.tail; q.offered += chunkLen {
		if d.Spent() {
			return true
		}
		if c := q.chunkAt(q.offered); c.records != 0 {
			c.records = d.Offer(c.records)
		}
	}
	q.offered = 0
	return false
}

// checkQueue verifies that the records are in order, and agree with their entries and the counts.
func (db *DB) checkQueue() error {
	q, a := &db.queue, db.table.Arena
	var o object.Object
	var count [2]int
	var before record
	for place := q.next(a, 0, allKeys); place < q.tail; place = q.next(a, place+1, allKeys) {
		r := q.at(a, place)
		db.entryAt(&o, place, r)
		if r.birth>>1 <= before.birth>>1 || r.scope() != scopeOf(o.Deadline() != object.NoDeadline) ||
			place < max(q.first[allKeys], q.first[r.scope()]) {
			return fmt.Errorf("keyspace: the queue's record of %q is wrong", o.Key())
		}
		count[allKeys]++
		count[volatileKeys] += r.scope()
		before = r
	}
	if count != q.count {
		return fmt.Errorf("keyspace: the queue holds %v keys, but %v are recorded", count, q.count)
	}
	return nil
}
