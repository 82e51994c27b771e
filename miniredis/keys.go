package miniredis

import (
	"strconv"
	"time"

	"miniredisd/internal/backend"
)

// Keys returns every key, sorted.
func (db *RedisDB) Keys() []string {
	keys, _ := db.do("KEYS", "*").strings() // It cannot fail.
	return keys
}

// Exists reports whether there is such a key.
func (db *RedisDB) Exists(k string) bool { return db.do("EXISTS", k).yes() }

// Type returns what TYPE does, but "" for a missing key and "hll" for a HyperLogLog.
func (db *RedisDB) Type(k string) string {
	var name string
	db.backend.Update(db.id, func(tx backend.Tx) { name = typeOf(tx, k) })
	return name
}

// Del deletes a key, and reports whether it was there.
func (db *RedisDB) Del(k string) bool { return db.do("DEL", k).yes() }

// Unlink is Del.
func (db *RedisDB) Unlink(k string) bool { return db.Del(k) }

// TTL returns the time that a key has left, or 0 if it is missing or has no TTL.
func (db *RedisDB) TTL(k string) time.Duration { return db.do("PTTL", k).duration() }

// SetTTL gives an existing key a time to live. Zero or less deletes it.
func (db *RedisDB) SetTTL(k string, ttl time.Duration) { db.do("PEXPIRE", k, millis(ttl)) }

// FlushDB deletes every key.
func (db *RedisDB) FlushDB() { db.do("FLUSHDB", "SYNC") }

func typeOf(tx backend.Tx, key string) string {
	switch name := run(tx, "TYPE", key).value.String(); {
	case name == "none":
		return ""
	case name == "string" && run(tx, "GETRANGE", key, "0", "3").value.String() == "HYLL":
		return "hll"
	default:
		return name
	}
}

// FlushAll deletes every key of every database.
func (m *Miniredis) FlushAll() { m.DB(0).do("FLUSHALL", "SYNC") }

// SwapDB exchanges the contents of two databases, and reports whether both exist.
func (m *Miniredis) SwapDB(i, j int) bool {
	return m.DB(0).do("SWAPDB", strconv.Itoa(i), strconv.Itoa(j)).err == nil
}

// Copy copies a key and its TTL, over any that has the new name.
func (m *Miniredis) Copy(srcDB int, src string, destDB int, dest string) error {
	if srcDB == destDB && src == dest {
		return m.DB(srcDB).existing("TYPE", src).err
	}
	return m.DB(srcDB).existing("COPY", src, dest, "DB", strconv.Itoa(destDB), "REPLACE").err
}
