package miniredis

import (
	"github.com/tidwall/redcon"
)

// SetAdd adds to a set, and returns how many members are new.
func (db *RedisDB) SetAdd(k string, elems ...string) (int, error) {
	if len(elems) == 0 {
		return 0, db.do("SCARD", k).err
	}
	return db.do(words("SADD", k, elems)...).int()
}

// SRem removes members from a set, and returns how many were there.
func (db *RedisDB) SRem(k string, fields ...string) (int, error) {
	if len(fields) == 0 {
		return 0, db.existing("SCARD", k).err
	}
	return db.existing("SREM", k, fields...).int()
}

// Members returns all of a set, sorted.
func (db *RedisDB) Members(k string) ([]string, error) { return db.existing("SMEMBERS", k).strings() }

// IsMember reports whether a set has a member.
func (db *RedisDB) IsMember(k, v string) (bool, error) { return db.existing("SISMEMBER", k, v).bool() }

// SCard returns the size of a set, which is 0 for a missing key.
func (db *RedisDB) SCard(key string) (int, error) { return db.do("SCARD", key).int() }

// SRandMember returns some member of a set, or "" for a missing key.
func (db *RedisDB) SRandMember(key string) (string, error) { return db.do("SRANDMEMBER", key).text() }

// ZAdd gives a member of a sorted set a score, and reports whether it is new.
func (db *RedisDB) ZAdd(k string, score float64, member string) (bool, error) {
	return db.do("ZADD", k, formatFloat(score), member).bool()
}

// ZRem removes a member from a sorted set, and reports whether it was there.
func (db *RedisDB) ZRem(k, member string) (bool, error) { return db.existing("ZREM", k, member).bool() }

// ZMembers returns the members of a sorted set, by score.
func (db *RedisDB) ZMembers(k string) ([]string, error) {
	return db.existing("ZRANGE", k, "0", "-1").strings()
}

// ZScore returns a member's score, which is 0 if it is not in the sorted set.
func (db *RedisDB) ZScore(k, member string) (float64, error) {
	return db.existing("ZSCORE", k, member).float()
}

// ZMScore is ZScore for several members.
func (db *RedisDB) ZMScore(k string, members []string) ([]float64, error) {
	if len(members) == 0 {
		return nil, db.existing("ZCARD", k).err
	}
	return each(db.existing("ZMSCORE", k, members...), redcon.RESP.Float)
}

// SortedSet returns the score of each member.
func (db *RedisDB) SortedSet(k string) (map[string]float64, error) {
	r := db.existing("ZRANGE", k, "0", "-1", "WITHSCORES")
	if r.err != nil {
		return nil, r.err
	}
	scores := map[string]float64{}
	for member, score := range r.value.Map() {
		scores[member] = score.Float()
	}
	return scores, nil
}
