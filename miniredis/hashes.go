package miniredis

import (
	"strconv"
	"time"

	"miniredisd/internal/backend"
)

// HKeys returns the fields of a hash, sorted.
func (db *RedisDB) HKeys(key string) ([]string, error) { return db.existing("HKEYS", key).strings() }

// HGet returns the value of a field, or "" if there is none.
func (db *RedisDB) HGet(k, f string) string { return db.do("HGET", k, f).value.String() }

// HSet stores fields and values. It replaces a key of another type.
func (db *RedisDB) HSet(k string, fv ...string) { db.intoHash(words("HSET", k, pairs(fv))...) }

// HSetEX is HSet that gives the fields a time to live.
func (db *RedisDB) HSetEX(key string, ttl time.Duration, fv ...string) {
	db.intoHash(append([]string{"HSETEX", key, "PX", millis(ttl), "FIELDS", strconv.Itoa(len(fv) / 2)}, pairs(fv)...)...)
}

// HDel deletes a field.
func (db *RedisDB) HDel(k, f string) { db.do("HDEL", k, f) }

// HIncr adds to an integer in a field, and returns the sum.
func (db *RedisDB) HIncr(k, f string, delta int) (int, error) {
	return db.intoHash("HINCRBY", k, f, strconv.Itoa(delta)).int()
}

// HIncrfloat adds to a number in a field, and returns the sum.
func (db *RedisDB) HIncrfloat(k, f string, delta float64) (float64, error) {
	return db.intoHash("HINCRBYFLOAT", k, f, formatFloat(delta)).float()
}

// HExpire gives a field a time to live, and reports whether it was there. Zero or less deletes it.
func (db *RedisDB) HExpire(key, field string, ttl time.Duration) bool {
	return db.do("HPEXPIRE", key, millis(ttl), "FIELDS", "1", field).first().yes()
}

// HPersist removes a field's TTL, and reports whether it had one.
func (db *RedisDB) HPersist(key, field string) bool {
	return db.do("HPERSIST", key, "FIELDS", "1", field).first().yes()
}

// HTTL returns the time that a field has left, or 0 if it is missing or has no TTL.
func (db *RedisDB) HTTL(key, field string) time.Duration {
	return db.do("HPTTL", key, "FIELDS", "1", field).first().duration()
}

// intoHash runs a command that writes to a hash, first deleting a key of another type.
func (db *RedisDB) intoHash(words ...string) reply {
	return db.update(func(tx backend.Tx) reply {
		if key := words[1]; typeOf(tx, key) != "hash" {
			run(tx, "DEL", key)
		}
		return run(tx, words...)
	})
}

// pairs drops a last field that has no value.
func pairs(fv []string) []string { return fv[:len(fv)&^1] }
