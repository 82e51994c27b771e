package keyspace_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/arena"
	"miniredisd/internal/hashtable"
	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

// A store is a keyspace that is checked and closed when the test ends.
type store struct {
	*keyspace.Keyspace
	hasher *hashtable.Hasher
}

func newStore(t *testing.T) store {
	t.Helper()
	hasher := hashtable.NewRepeatableHasher(1)
	s := store{keyspace.New(arena.New(), hasher, 4), hasher}
	t.Cleanup(func() {
		assert.NoError(t, s.Check())
		s.Close()
	})
	return s
}

func (s store) open(db int, name string) *keyspace.Key {
	var k keyspace.Key
	s.DB(db).Open(&k, s.hasher.Sum([]byte(name)), []byte(name), 0)
	return &k
}

func (s store) set(db int, name, text string, deadline int64) {
	s.open(db, name).SetString(object.Compact([]byte(text)), deadline)
}

func TestAValueSurvivesEveryChangeOfItsEntry(t *testing.T) {
	for _, text := range []string{"", "-12345", strings.Repeat("x", object.MaxEmbedded), strings.Repeat("x", 5000)} {
		s := newStore(t)
		s.set(0, "k", text, object.NoDeadline)
		s.open(0, "k").SetDeadline(7)
		s.set(1, "copy", strings.Repeat("old", 100), 9)
		s.open(1, "copy").CopyFrom(&s.open(0, "k").Object)
		s.open(2, "a longer name").MoveFrom(s.open(0, "k"))
		s.open(1, "copy").SetDeadline(object.NoDeadline)

		assert.False(t, s.open(0, "k").Exists())
		copied, moved := s.open(1, "copy"), s.open(2, "a longer name")
		assert.Equal(t, text, string(copied.Text()))
		assert.Equal(t, text, string(moved.Text()))
		assert.EqualValues(t, object.NoDeadline, copied.Deadline())
		assert.EqualValues(t, 7, moved.Deadline())

		copied.Delete()
		moved.Delete()
		assert.Zero(t, s.Arena().Used())
	}
}

func TestAWrongGuessIsHarmless(t *testing.T) {
	s := newStore(t)
	s.set(0, "a", "1", object.NoDeadline)
	s.set(0, "b", "2", object.NoDeadline)
	guess := s.open(0, "b").Ref()

	var k keyspace.Key
	s.DB(0).Open(&k, s.hasher.Sum([]byte("a")), []byte("a"), guess)
	assert.Equal(t, "1", string(k.Text()))
	s.DB(0).Open(&k, s.hasher.Sum([]byte("c")), []byte("c"), guess)
	assert.False(t, k.Exists())
}

func TestTheMeanDeadlineDoesNotOverflow(t *testing.T) {
	s := newStore(t)
	for i := range int64(5) {
		s.set(0, strconv.FormatInt(i, 10), "v", math.MaxInt64-1-i)
	}
	count, mean := s.DB(0).Volatile()
	assert.Equal(t, 5, count)
	assert.EqualValues(t, int64(math.MaxInt64-3), mean)
}

func TestSwapRenumbersDatabases(t *testing.T) {
	s := newStore(t)
	s.set(0, "k", "v", object.NoDeadline)
	s.Swap(0, 3)
	assert.False(t, s.open(0, "k").Exists())
	assert.True(t, s.open(3, "k").Exists())
	assert.Equal(t, 3, s.NextInUse(0).Index())
	assert.Nil(t, s.NextInUse(4))
}

func TestFlushIsAtOnceAndReclaimIsInSteps(t *testing.T) {
	const keys, mostPerStep = 3000, 500
	s := newStore(t)
	for i := range keys {
		s.set(0, strconv.Itoa(i), strings.Repeat("x", i%100), int64(i))
	}
	s.Flush(s.DB(0))
	assert.Zero(t, s.DB(0).Len())

	for left, more := keys, true; more; left = s.Unreclaimed() {
		more = s.Reclaim()
		require.Less(t, left-s.Unreclaimed(), mostPerStep)
	}
	assert.Zero(t, s.Arena().Used())
}

func TestCheckFindsALeak(t *testing.T) {
	s := newStore(t)
	leaked, _ := s.Arena().Alloc(16)
	require.ErrorContains(t, s.Check(), "in use")
	s.Arena().Free(leaked)
}
