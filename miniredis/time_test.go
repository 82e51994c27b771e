package miniredis_test

import (
	"fmt"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTTLsStandStillUntilFastForward(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		c, listener := connect(t, m), connect(t, m)
		c.do("CONFIG SET notify-keyspace-events Ex")
		listener.do("SUBSCRIBE __keyevent@0__:expired")
		c.do("SET k v EX 10")
		c.do("SET later v PX 10001")
		m.HSetEX("h", 10*time.Second, "f", "v")

		time.Sleep(30 * 24 * time.Hour)
		assert.Equal(t, 10*time.Second, m.TTL("k"))
		m.FastForward(-time.Second)
		m.FastForward(10999 * time.Millisecond)
		assert.Equal(t, "1", c.do("PTTL k"))
		m.FastForward(time.Millisecond)
		assert.Equal(t, "1", c.do("DBSIZE"))
		assert.Equal(t, time.Millisecond, m.TTL("later"))
		assert.Equal(t, "[message __keyevent@0__:expired k]", listener.read())
		assert.Equal(t, fmt.Sprintf("[%d 0]", time.Now().Unix()), c.do("TIME"))
	})
}

func TestSetTime(t *testing.T) {
	m := offline(t)
	c := connect(t, m)
	m.SetTime(time.Unix(1000, 0))
	m.FastForward(time.Hour)
	assert.Equal(t, "[1000 0]", c.do("TIME"))
	assert.Equal(t, "1000000-0", c.do("XADD s * a b"))
	c.do("SET k v EXAT 1100")
	m.SetTime(time.Unix(1050, 0))
	assert.Equal(t, "100", c.do("TTL k"))
	assert.Equal(t, "1150", c.do("EXPIRETIME k"))

	m.ClockTTL(true)
	for _, step := range []struct{ date, left int64 }{{1060, 90}, {1000, 90}, {1010, 80}, {1090, -2}} {
		m.SetTime(time.Unix(step.date, 0))
		assert.Equal(t, fmt.Sprint(step.left), c.do("TTL k"))
	}
}

func TestClockTTLInABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		m.ClockTTL(true)
		c := connect(t, m)
		c.do("SET k v EX 60")
		time.Sleep(59 * time.Second)
		assert.Equal(t, "1", c.do("TTL k"))
		time.Sleep(time.Second)
		assert.Equal(t, "<nil>", c.do("GET k"))

		// After a long rest, expiry is prompt again as soon as the server is used.
		time.Sleep(1000 * time.Hour)
		c.do("CONFIG SET notify-keyspace-events Ex")
		c.do("SET k v EX 1")
		c.do("SUBSCRIBE __keyevent@0__:expired")
		start := time.Now()
		assert.Equal(t, "[message __keyevent@0__:expired k]", c.read())
		assert.InDelta(t, 1.1, time.Since(start).Seconds(), 0.11)
	})
}

func TestBlockingTakesRealTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		c, start := connect(t, m), time.Now()
		c.send("BLPOP jobs 3600")
		synctest.Wait()
		m.FastForward(2 * time.Hour)
		assert.Equal(t, "<nil>", c.read())
		assert.Equal(t, time.Hour, time.Since(start))

		c.send("BLPOP jobs 0")
		synctest.Wait()
		_, _ = m.Push("jobs", "a")
		assert.Equal(t, "[jobs a]", c.read())
	})
}

func TestFreezeAdvanceResume(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		c, start := connect(t, m), time.Now().Unix()
		c.do("SET k v EX 100")
		m.FreezeClock()
		time.Sleep(time.Hour)
		m.AdvanceClock(10 * time.Second)
		m.ResumeClock()
		time.Sleep(5 * time.Second)
		assert.Equal(t, "85", c.do("TTL k"))
		assert.Equal(t, fmt.Sprintf("[%d 0]", start+15), c.do("TIME"))
	})
}

func TestShortStepsDoNotDependOnWhenTheServerStarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(700 * time.Microsecond)
		m := offline(t)
		connect(t, m).do("SET k v PX 1")
		m.FastForward(500 * time.Microsecond)
		assert.True(t, m.Exists("k"))
		m.FastForward(500 * time.Microsecond)
		assert.False(t, m.Exists("k"))
	})
}

func TestATTLOfAThousandYearsIsTheLongestDuration(t *testing.T) {
	m := offline(t)
	connect(t, m).do("SET k v EX 31557600000")
	assert.Equal(t, time.Duration(math.MaxInt64), m.TTL("k"))
}

func TestRollbackAtAnyDate(t *testing.T) {
	for _, year := range []int{1900, 2020, 20000} {
		m := offline(t)
		assert.NoError(t, m.Set("k", "v"))
		m.SetTTL("k", time.Hour)
		m.HSetEX("h", time.Minute, "f", "v")
		m.SetTime(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC))
		assert.NoError(t, m.Checkpoint("start"))
		m.FastForward(time.Hour)
		assert.NoError(t, m.Rollback("start"))
		assert.Equal(t, []time.Duration{time.Hour, time.Minute}, []time.Duration{m.TTL("k"), m.HTTL("h", "f")}, year)
	}
}
