package miniredis_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/miniredis"
)

func TestFaults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		c, start := connect(t, m), time.Now()
		require.NoError(t, m.AddFault(miniredis.Fault{Error: "ERR no", Command: "hgetall", Key: "a*", Times: 1}))
		require.NoError(t, m.AddFault(miniredis.Fault{Delay: time.Minute, Command: "GET"}))
		require.NoError(t, m.AddFault(miniredis.Fault{Drop: true, Command: "incr"}))
		assert.Equal(t, []string{"[]", "error: ERR no", "[]"}, []string{c.do("HGETALL b"), c.do("HGETALL a"), c.do("HGETALL a")})
		assert.Equal(t, "error: EOF", c.do("INCR n"))
		m.CheckGet(t, "n", "1")
		c = connect(t, m)
		assert.Equal(t, "1", c.do("GET n"))
		m.ClearFaults()
		assert.Equal(t, "1", c.do("GET n"))
		assert.Equal(t, time.Minute, time.Since(start))

		for _, bad := range []miniredis.Fault{{}, {Drop: true, Error: "ERR"}, {Drop: true, Command: "nosuch"}, {Drop: true, Times: -1}} {
			assert.Error(t, m.AddFault(bad))
		}
	})
}

func TestCheckpoints(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		m.DB(500).HSet("h", "f", "v")
		m.DB(500).SetTTL("h", time.Minute)
		require.NoError(t, m.Checkpoint("fixture"))
		c := connect(t, m)
		for range 2 {
			time.Sleep(time.Hour)
			c.do("SET k v")
			m.FastForward(time.Hour)
			require.NoError(t, m.Rollback("fixture"))
			assert.Empty(t, m.Keys())
			assert.Equal(t, time.Minute, m.DB(500).TTL("h"))
		}
		require.NoError(t, m.ForgetCheckpoint("fixture"))
		assert.Error(t, m.Rollback("fixture"))
	})
}

func TestSeed(t *testing.T) {
	m := offline(t)
	c := connect(t, m)
	c.do("SADD s a b c d e f")
	picks := func(seed int) string {
		m.Seed(seed)
		return c.do("SRANDMEMBER s -20")
	}
	assert.Equal(t, picks(-1), picks(-1))
	assert.NotEqual(t, picks(-1), picks(2))
}

func TestRequireAuth(t *testing.T) {
	const noAuth, wrong = "error: NOAUTH", "error: WRONGPASS"
	m := offline(t)
	early := connect(t, m)
	assert.Equal(t, "PONG", early.do("PING"))
	m.RequireAuth("two words")
	require.NoError(t, m.Set("k", "v"))
	assert.Contains(t, early.do("GET k"), noAuth)
	assert.Contains(t, early.do("AUTH no"), wrong)
	assert.Equal(t, "OK", early.do(`AUTH "two words"`))
	m.RequireAuth("changed")
	assert.Equal(t, "v", early.do("GET k"))

	m.RequireAuth("")
	m.RequireUserAuth("app", "secret")
	c := connect(t, m)
	assert.Contains(t, c.do("GET k"), noAuth)
	assert.Contains(t, c.do("AUTH changed"), wrong)
	assert.Equal(t, "OK", c.do("AUTH app secret"))
	assert.Equal(t, "v", c.do("GET k"))

	m.RequireUserAuth("app", "")
	c = connect(t, m)
	assert.Equal(t, "v", c.do("GET k"))
	assert.Contains(t, c.do("AUTH app secret"), wrong)
}

func TestNoUserAndNoPasswordRequiresNothing(t *testing.T) {
	m := offline(t)
	m.RequireUserAuth("", "")
	assert.Equal(t, "PONG", connect(t, m).do("PING"))
}
