package clock

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestMovingWallTimeLeavesExpiryTimeAlone(t *testing.T) {
	clock := NewManual(time.UnixMilli(5000))
	clock.Advance(time.Second)
	clock.SetWall(time.UnixMilli(1000))
	now := clock.Read()

	require.EqualValues(t, 6000, now.Expiry)
	require.EqualValues(t, 6500, now.ToExpiry(1500))
	require.EqualValues(t, 1500, now.ToWall(6500))
	require.EqualValues(t, int64(math.MaxInt64), now.ToExpiry(math.MaxInt64-1))
	require.EqualValues(t, int64(math.MinInt64), now.ToWall(math.MinInt64+1))
}
