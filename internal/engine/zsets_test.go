package engine_test

import "testing"

func TestSortedSetsAllocateNothing(t *testing.T) {
	for _, size := range []int{100, 1000} {
		r := newRig(t, 1)
		r.do(numbered("ZADD z %[1]d m%[1]d", size)...)
		r.allocatesNothing(t, "ZADD z 1.5 new", "ZINCRBY z 3 m7", "ZSCORE z m7", "ZREVRANK z m7 WITHSCORE", "ZCARD z",
			"ZRANGE z 0 20 REV WITHSCORES", "ZRANGEBYSCORE z (5 inf LIMIT 2 5", "ZLEXCOUNT z - [m5", "ZRANDMEMBER z",
			"ZSCAN z 0", "ZREM z new", "ZPOPMIN z", "ZMPOP 1 z MAX", "BZPOPMIN z 0", "ZREMRANGEBYRANK z 1 1")
	}
}
