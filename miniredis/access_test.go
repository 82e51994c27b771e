package miniredis_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/miniredis"
)

// The values that accessors return are compared with alicebob/miniredis's in interop.

func TestErrorsAreTheVariables(t *testing.T) {
	m := miniredis.NewMiniRedis()
	require.NoError(t, m.Set("text", "x"))
	require.NoError(t, m.Set("most", "9223372036854775807"))
	m.HSet("hash", "f", "x")
	errorOf := func(_ any, err error) error { return err }
	for want, got := range map[error][]error{
		miniredis.ErrKeyNotFound:           {errorOf(m.Get("none")), m.Copy(0, "none", 1, "k")},
		miniredis.ErrWrongType:             {errorOf(m.List("text")), m.Set("hash", "v"), errorOf(m.PfAdd("text", "a"))},
		miniredis.ErrNotValidHllValue:      {errorOf(m.PfCount("text")), m.PfMerge("k", "hash")},
		miniredis.ErrIntValueError:         {errorOf(m.Incr("text", 1)), errorOf(m.HIncr("hash", "f", 1))},
		miniredis.ErrIntValueOverflowError: {errorOf(m.Incr("most", 1))},
		miniredis.ErrFloatValueError:       {errorOf(m.Incrfloat("text", 1)), errorOf(m.HIncrfloat("hash", "f", 1))},
	} {
		for _, err := range got {
			assert.Same(t, want, err)
		}
	}
}

func TestAccessorsCommitButAreNotCounted(t *testing.T) {
	m := offline(t)
	c := connect(t, m)
	c.do("WATCH k")
	require.NoError(t, m.Set("k", "v"))
	m.CheckGet(t, "k", "v")
	c.do("MULTI")
	assert.Equal(t, "<nil>", c.do("EXEC"))
	info := c.do("INFO all")
	assert.Contains(t, info, "keyspace_hits:0\r\n")
	assert.NotContains(t, info, "cmdstat_set")
}

func TestDatabaseOutOfRange(t *testing.T) {
	m := miniredis.NewMiniRedis()
	assert.PanicsWithValue(t, "miniredis: there is no database 1024: they go from 0 to 1023", func() { m.DB(1024).Keys() })
	assert.False(t, m.SwapDB(0, 1024))
}

type failures []string

func (*failures) Helper() {}

func (f *failures) Errorf(format string, args ...any) { *f = append(*f, fmt.Sprintf(format, args...)) }

func TestFailedCheckPrintsTheKeyspace(t *testing.T) {
	m, f := miniredis.NewMiniRedis(), failures{}
	m.CheckList(&f, "jobs")
	_, _ = m.Push("jobs", "a", "b")
	m.SetTTL("jobs", 90*time.Second)
	_, _ = m.DB(3).SetAdd("odd\nname", "y", "x")
	m.CheckList(&f, "jobs", "a", "b")
	m.CheckList(&f, "jobs", "b")
	assert.Equal(t, failures{`List error, key "jobs": ERR no such key
every database is empty`, `List error, key "jobs": Expected []string{"b"}, got []string{"a", "b"}
database 0:
  jobs (list, TTL 1m30s)
    "a"
    "b"
database 3:
  "odd\nname" (set)
    "x"
    "y"`}, f)
}

func TestFailedCheckIsBounded(t *testing.T) {
	m, f := miniredis.NewMiniRedis(), failures{}
	for i := range 1000 {
		require.NoError(t, m.Set(fmt.Sprint("key:", i), strings.Repeat("x", 1000)))
		_, _ = m.SetAdd("zoo", fmt.Sprint(i))
	}
	m.CheckGet(&f, "zoo", "v")
	assert.Less(t, len(f[0]), 4000)
	assert.Contains(t, f[0], "zoo (set)")
	assert.Contains(t, f[0], "and 990 more\n  and 970 more keys")
}
