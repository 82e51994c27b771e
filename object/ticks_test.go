package object

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAHurriedClockStillTellsTheSeconds(t *testing.T) {
	const start, length = 1_000_000, 50_000
	var clock ticks
	var history []mark
	random := rand.New(rand.NewPCG(1, 1))
	for second := int64(start); second <= start+length; second++ {
		clock.set(second)
		for range random.IntN(4) {
			history = append(history, mark{clock.now, second})
			clock.hurry()
		}
	}
	require.LessOrEqual(t, len(clock.marks), 4096)
	for _, then := range history {
		age := start + length - then.second
		tolerance := float64(age / 100)
		require.InDelta(t, age, clock.secondsSince(then.tick), tolerance)
		require.InDelta(t, age, clock.secondsSince(clock.before(age)), tolerance)
	}
}

func TestTheClockDoesNotRunBackwards(t *testing.T) {
	var clock ticks
	clock.set(5000)
	then := clock.now
	clock.set(1000)
	clock.set(1003)
	require.EqualValues(t, 3, clock.secondsSince(then))
	require.EqualValues(t, 9000, clock.secondsSince(clock.before(9000)))
}
