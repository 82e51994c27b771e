package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSetsAndPlacesAllocateNothing(t *testing.T) {
	for _, size := range []int{10, 600} {
		r := newRig(t, 1)
		r.do(numbered("SADD a %d", size)...)
		r.do(numbered("SADD b m%d", size)...)
		r.do(numbered("GEOADD g 10.%[1]d 20 p%[1]d", size)...)
		for _, requests := range [][]string{
			{"SADD a 1", "SREM b m1", "SADD b m1", "SMOVE a b 2", "SMOVE b a 2"},
			{"SADD new 1 2 x", "SPOP new", "SPOP new 1", "SPOP new 5"},
			{"SISMEMBER a 1", "SMISMEMBER b m1 x", "SCARD a", "SMEMBERS a", "SSCAN b 0"},
			{"SRANDMEMBER a", "SRANDMEMBER b 3", "SRANDMEMBER b -3"},
			{"SINTER a a", "SDIFF a b", "SINTERCARD 2 a b", "SINTERSTORE out a b", "SUNION a"},
			{"GEOADD g 1 2 p", "GEOPOS g p1", "GEOHASH g p1", "GEODIST g p1 p2 km"},
			{"GEOSEARCH g FROMMEMBER p1 BYRADIUS 5 km ASC WITHDIST WITHCOORD", "GEORADIUS g 10 20 500 km COUNT 5"},
		} {
			r.allocatesNothing(t, requests...)
		}
	}
}

func TestEventsOfSetsAndPlaces(t *testing.T) {
	r := newRig(t, 1)
	var changes journal
	r.Observe(&changes)
	r.do("SADD a 1 2", "SADD a 1", "SREM a 3", "SREM a 2", "SMOVE a b 1", "SUNIONSTORE c b", "SINTERSTORE c a", "SPOP b 0", "SPOP b 2",
		"GEOADD g 1 2 p", "GEOADD g 1 2 p", "GEORADIUS g 1 2 1 km STORE c", "GEOSEARCHSTORE c g FROMMEMBER p BYRADIUS 1 m")
	assert.Equal(t, journal{
		"sadd a@0", "srem a@0", "srem a@0", "del a@0", "sadd b@0", "sunionstore c@0", "del c@0", "spop b@0", "del b@0",
		"zadd g@0", "georadiusstore c@0", "geosearchstore c@0",
	}, changes)
}
