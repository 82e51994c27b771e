package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/engine"
)

// No background work runs here, as next to none does while clients keep the server busy.
func TestGarbageDoesNotPileUp(t *testing.T) {
	for _, requests := range [][]string{
		{"ZUNION 1 s"}, {"SUNIONSTORE d s"}, {"COPY s d", "DEL d"}, {"COPY s d DB 1", "SELECT 1", "FLUSHDB", "SELECT 0"},
	} {
		r := newRig(t, 1)
		r.do(numbered("SADD s member:%d", 2000)...)
		r.do(requests...)
		r.do(requests...)
		before := r.Keyspace.Arena().Used()
		for range 20 {
			r.do(requests...)
		}
		assert.Less(t, r.Keyspace.Arena().Used(), 2*before, requests)
	}
}

func TestFlushAllTakesEachDatabaseOnce(t *testing.T) {
	r := newRig(t, 1)
	r.do("MSET a 1 b 2")
	r.capture()
	before := r.Stats.Changes
	r.do("FLUSHALL")
	require.EqualValues(t, 2, r.Stats.Changes-before)
	require.NoError(t, r.Check())
	r.Locked(func(c *engine.Ctx) { require.NoError(t, c.FinishSnapshot()) })
	require.NoError(t, r.Check())
	require.Zero(t, r.used())
}
