package miniredis

import (
	"errors"
	"strconv"
)

// Get returns a string.
func (db *RedisDB) Get(k string) (string, error) { return db.existing("GET", k).text() }

// Set stores a string, with no TTL. Unlike SET, it will not replace a key of another type.
func (db *RedisDB) Set(k, v string) error { return db.do("SET", k, v, "GET").err }

// Incr adds to an integer, and returns the sum.
func (db *RedisDB) Incr(k string, delta int) (int, error) {
	return db.do("INCRBY", k, strconv.Itoa(delta)).int()
}

// Incrfloat adds to a number, and returns the sum.
func (db *RedisDB) Incrfloat(k string, delta float64) (float64, error) {
	return db.do("INCRBYFLOAT", k, formatFloat(delta)).float()
}

// HllAdd adds to a HyperLogLog, and returns 1 if that changed it.
func (db *RedisDB) HllAdd(k string, elems ...string) (int, error) {
	n, err := db.do(words("PFADD", k, elems)...).int()
	return n, replaced(err, ErrNotValidHllValue, ErrWrongType)
}

// HllCount estimates the number of elements in some HyperLogLogs together.
func (db *RedisDB) HllCount(keys ...string) (int, error) {
	n, err := db.do(append([]string{"PFCOUNT"}, keys...)...).int()
	return n, replaced(err, ErrWrongType, ErrNotValidHllValue)
}

// HllMerge merges HyperLogLogs into one.
func (db *RedisDB) HllMerge(destKey string, sourceKeys ...string) error {
	return replaced(db.do(words("PFMERGE", destKey, sourceKeys)...).err, ErrWrongType, ErrNotValidHllValue)
}

// replaced gives one error for another. Redis has two for a key that is no HyperLogLog, and these
// accessors have one each.
func replaced(err, old, instead error) error {
	if errors.Is(err, old) {
		return instead
	}
	return err
}
