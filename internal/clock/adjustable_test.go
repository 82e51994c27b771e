package clock_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"miniredisd/internal/clock"
)

func TestAdjustableStopsAndRunsOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, start := clock.NewAdjustable(), time.Now()
		time.Sleep(time.Second)
		a.Freeze()
		time.Sleep(time.Hour)
		a.Advance(time.Minute)
		a.Resume()
		time.Sleep(time.Second)
		want := start.Add(time.Minute + 2*time.Second)
		assert.True(t, want.Equal(a.Read().Wall))
		assert.Equal(t, want.UnixMilli(), a.Read().Expiry)
	})
}

func TestADeadlineKeepsItsDateWhileTheClockRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, date := clock.NewAdjustable(), time.Date(3000, 1, 1, 0, 0, 0, 0, time.UTC)
		time.Sleep(300 * time.Microsecond)
		a.SetWall(date)
		deadline := a.Read().ToExpiry(date.UnixMilli() + 5000)
		for range 20 {
			time.Sleep(100 * time.Microsecond)
			assert.Equal(t, date.UnixMilli()+5000, a.Read().ToWall(deadline))
		}
		assert.Equal(t, date.UnixMilli()+2, a.Read().Wall.UnixMilli())
	})
}
