package blocking

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func anyone(string) bool { return true }

func keys(names string) [][]byte { return bytes.Fields([]byte(names)) }

func TestWaitersComeInOrderOfArrival(t *testing.T) {
	var q Queues[string]
	q.Add("first", 0, keys("a b a"))
	q.Add("second", 0, keys("b"))
	q.Add("elsewhere", 1, keys("b"))
	require.Equal(t, []int{3, 3}, []int{q.Waiters(), q.Keys(anyone)})

	q.KeyChanged(0, []byte("nobody's"))
	require.False(t, q.AnyReady())
	q.KeyChanged(0, []byte("b"))
	q.KeyChanged(0, []byte("a"))
	q.KeyChanged(0, []byte("b"))

	_, key, waiters := q.NextReady()
	require.Equal(t, "b", key)
	var served []string
	for waiter := range waiters {
		q.Remove(waiter)
		served = append(served, waiter)
	}
	require.Equal(t, []string{"first", "second"}, served)

	_, key, waiters = q.NextReady()
	require.Equal(t, "a", key)
	require.Empty(t, slices.Collect(waiters), "its waiter has been served by another key")
	require.False(t, q.AnyReady())

	q.DBChanged(1)
	db, _, waiters := q.NextReady()
	require.Equal(t, 1, db)
	require.Equal(t, []string{"elsewhere"}, slices.Collect(waiters))
	q.Remove("elsewhere")
	require.Equal(t, []int{0, 0}, []int{q.Waiters(), q.Keys(anyone)})
}
