package gcra

import (
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestNewRefuses(t *testing.T) {
	for arguments, want := range map[[3]int64]error{
		{1, 0, 1}: ErrZeroRate, {1, 1, 0}: ErrZeroRate, {1, 1e9 + 1, 1}: ErrZeroRate,
		{-2, 1, 1}: ErrRange, {1, -1, 1}: ErrRange, {1, 1, -1}: ErrRange,
		{math.MaxInt64, 1e9, 1}: ErrRange, {0, 1, math.MaxInt64}: ErrRange, {-1, 1, 1e10}: ErrRange, {1e10, 1, 1}: ErrRange,
	} {
		_, err := New(arguments[0], arguments[1], arguments[2])
		require.ErrorIs(t, err, want, "%v", arguments)
	}
}

func TestNothingOverflows(t *testing.T) {
	atLeast := func(least int64) *rapid.Generator[int64] {
		return rapid.OneOf(rapid.Int64Range(least, 100), rapid.Int64Min(least), rapid.Just[int64](math.MaxInt64))
	}
	rapid.Check(t, func(t *rapid.T) {
		l, err := New(atLeast(-1).Draw(t, "burst"), atLeast(1).Draw(t, "count"), atLeast(1).Draw(t, "seconds"))
		for range 20 {
			if err != nil {
				return
			}
			level, quantity := atLeast(0).Draw(t, "level"), atLeast(-l.Limit).Draw(t, "quantity")
			v := l.Judge(time.Duration(level), quantity)

			after := new(big.Int).Mul(big.NewInt(quantity), big.NewInt(int64(l.interval)))
			after.Add(after, big.NewInt(level))
			excess := new(big.Int).Sub(after, big.NewInt(int64(l.tolerance)))
			want := Verdict{Limited: excess.Sign() > 0, RetryAfter: Never, Level: time.Duration(level)}
			if !want.Limited {
				want.Level = time.Duration(max(after.Int64(), 0))
			} else if quantity <= l.Limit {
				want.RetryAfter = time.Duration(excess.Int64())
			}
			want.Remaining = max(int64((l.tolerance-want.Level)/l.interval), 0)
			require.Equal(t, want, v)
		}
	})
}
