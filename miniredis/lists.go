package miniredis

import (
	"cmp"

	"github.com/tidwall/redcon"
)

// List returns all of a list.
func (db *RedisDB) List(k string) ([]string, error) {
	return db.existing("LRANGE", k, "0", "-1").strings()
}

// Lpush adds to the start of a list, and returns its length.
func (db *RedisDB) Lpush(k, v string) (int, error) { return db.do("LPUSH", k, v).int() }

// Lpop takes the first element of a list.
func (db *RedisDB) Lpop(k string) (string, error) { return db.existing("LPOP", k).text() }

// Push adds to the end of a list, and returns its length.
func (db *RedisDB) Push(k string, v ...string) (int, error) {
	if len(v) == 0 {
		return db.do("LLEN", k).int()
	}
	return db.do(words("RPUSH", k, v)...).int()
}

// Pop takes the last element of a list.
func (db *RedisDB) Pop(k string) (string, error) { return db.existing("RPOP", k).text() }

// XAdd adds fields and values to a stream, and returns the ID. Given "" or "*", it chooses one.
func (db *RedisDB) XAdd(k string, id string, values []string) (string, error) {
	return db.do(append([]string{"XADD", k, cmp.Or(id, "*")}, values...)...).text()
}

// Stream returns all of a stream, oldest first. A missing key has no entries.
func (db *RedisDB) Stream(key string) ([]StreamEntry, error) {
	entries, err := each(db.do("XRANGE", key, "-", "+"), streamEntry)
	if len(entries) == 0 {
		return nil, err
	}
	return entries, nil
}

// A StreamEntry is an ID, such as "1-0", and its fields and values in turn.
type StreamEntry struct {
	ID     string
	Values []string
}

func streamEntry(encoded redcon.RESP) StreamEntry {
	parts := elements(encoded)
	values, _ := reply{value: parts[1]}.strings() // There is no error to pass on.
	return StreamEntry{parts[0].String(), values}
}
