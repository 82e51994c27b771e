package miniredis

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/redcon"

	"miniredisd/internal/backend"
)

// The errors of the accessors.
var (
	ErrKeyNotFound           = errors.New("ERR no such key")
	ErrWrongType             = errors.New("WRONGTYPE Operation against a key holding the wrong kind of value")
	ErrNotValidHllValue      = errors.New("WRONGTYPE Key is not a valid HyperLogLog string value.")
	ErrIntValueError         = errors.New("ERR value is not an integer or out of range")
	ErrIntValueOverflowError = errors.New("ERR increment or decrement would overflow")
	ErrFloatValueError       = errors.New("ERR value is not a valid float")
)

// named returns the variable for an error reply, if there is one, since tests compare with ==.
func named(err error) error {
	if err == nil {
		return nil
	}
	switch err.Error() {
	case "ERR hash value is not an integer":
		return ErrIntValueError
	case "ERR hash value is not a float":
		return ErrFloatValueError
	}
	for _, known := range []error{ErrWrongType, ErrNotValidHllValue, ErrIntValueError, ErrIntValueOverflowError, ErrFloatValueError} {
		if err.Error() == known.Error() {
			return known
		}
	}
	return err
}

// A RedisDB is one numbered database. Its methods run commands as a client would, so they wake
// blocked clients and send notifications. But no password, hook or fault stops them, they are not
// counted or recorded, and they work while the server is closed.
type RedisDB struct {
	backend *backend.Backend
	id      int
}

// DB returns a database, from 0 to 1023.
func (m *Miniredis) DB(i int) *RedisDB { return &RedisDB{m.backend, i} }

// Select chooses the database for the accessors of Miniredis. It is 0 at first.
func (m *Miniredis) Select(i int) { m.selected.Store(int64(i)) }

func (m *Miniredis) db() *RedisDB { return m.DB(int(m.selected.Load())) }

// A reply is what a command came to.
type reply struct {
	value redcon.RESP
	err   error
}

func run(tx backend.Tx, words ...string) reply {
	value, err := tx.Do(words...)
	return reply{value, named(err)}
}

// update calls f while no client can run.
func (db *RedisDB) update(f func(backend.Tx) reply) (r reply) {
	db.backend.Update(db.id, func(tx backend.Tx) { r = f(tx) })
	return r
}

// do runs a command.
func (db *RedisDB) do(words ...string) reply {
	return db.update(func(tx backend.Tx) reply { return run(tx, words...) })
}

// existing runs a command on a key, for which it is an error to be missing.
func (db *RedisDB) existing(command, key string, args ...string) reply {
	return db.update(func(tx backend.Tx) reply {
		if !run(tx, "EXISTS", key).yes() {
			return reply{err: ErrKeyNotFound}
		}
		return run(tx, words(command, key, args)...)
	})
}

func words(command, key string, args []string) []string {
	return slices.Concat([]string{command, key}, args)
}

func (r reply) text() (string, error)   { return r.value.String(), r.err }
func (r reply) int() (int, error)       { return int(r.value.Int()), r.err }
func (r reply) float() (float64, error) { return r.value.Float(), r.err }
func (r reply) bool() (bool, error)     { return r.yes(), r.err }
func (r reply) yes() bool               { return r.value.Int() > 0 }

// duration reads milliseconds. The negative numbers that mean none become zero, and more than the
// 292 years that a Duration holds become the longest.
func (r reply) duration() time.Duration {
	if r.value.Int() > time.Duration(math.MaxInt64).Milliseconds() {
		return math.MaxInt64
	}
	return time.Duration(max(r.value.Int(), 0)) * time.Millisecond
}

// first returns the first element of an array.
func (r reply) first() reply {
	if all := elements(r.value); len(all) > 0 {
		r.value = all[0]
	}
	return r
}

func (r reply) strings() ([]string, error) { return each(r, redcon.RESP.String) }

// each converts the elements of an array.
func each[T any](r reply, convert func(redcon.RESP) T) ([]T, error) {
	if r.err != nil {
		return nil, r.err
	}
	converted := make([]T, 0, r.value.Count)
	for _, element := range elements(r.value) {
		converted = append(converted, convert(element))
	}
	return converted, nil
}

func elements(array redcon.RESP) (all []redcon.RESP) { return slices.Collect(array.ForEach) }

func formatFloat(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }

// millis rounds up, so that a short time is not taken for none.
func millis(d time.Duration) string {
	n := max(d, 0).Milliseconds()
	if d%time.Millisecond > 0 {
		n++
	}
	return strconv.FormatInt(n, 10)
}
