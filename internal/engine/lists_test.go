package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestListsAllocateNothing(t *testing.T) {
	for _, length := range []int{10, 5000} {
		r := newRig(t, 1)
		r.do(numbered("RPUSH l element:%d", length)...)
		r.allocatesNothing(t, "LPUSH l a b", "RPUSH l c 12345", "LRANGE l 0 99", "LINDEX l -3", "LSET l 1 longer",
			"LINSERT l AFTER c d", "LPOS l d RANK -1 COUNT 1", "LREM l -1 d", "RPOPLPUSH l l", "LMOVE l m LEFT LEFT",
			"BLPOP m 0", "LPOP l", "RPOP l 1", "LMPOP 1 l LEFT", "LTRIM l 0 -1", "LLEN l")
		assert.Equal(t, []string{integer(length)}, r.do("LLEN l"))
	}
}

func TestListEvents(t *testing.T) {
	r := newRig(t, 1)
	var changes journal
	r.Observe(&changes)
	r.do("RPUSH a 1 2 3 4", "LMOVE a b LEFT RIGHT", "LMOVE b b LEFT RIGHT", "LMOVE b a LEFT LEFT", "LTRIM a 0 -1",
		"LREM a 0 none", "LREM a 0 1", "LPOP a 0", "LSET a 0 9", "LINSERT a BEFORE none 8", "LINSERT a BEFORE 9 8",
		"LMPOP 1 a RIGHT COUNT 2", "SORT a STORE c", "SORT none STORE c", "SORT none STORE c", "LTRIM a 1 0")
	assert.Equal(t, journal{
		"rpush a@0", "rpush b@0", "lpop a@0", "rpush b@0", "lpop b@0", "lpush a@0", "lpop b@0", "del b@0", "ltrim a@0",
		"lrem a@0", "lset a@0", "linsert a@0", "rpop a@0", "sortstore c@0", "del c@0", "ltrim a@0", "del a@0",
	}, changes)
}

func TestSortRefusesAbsurdResults(t *testing.T) {
	r := newRig(t, 1)
	r.do("RPUSH l"+strings.Repeat(" 1", 20_000), "SET kept value")
	assert.Equal(t, []string{"-ERR the result of SORT would be too large\r\n", bulk("value")},
		r.do("SORT l"+strings.Repeat(" GET #", 10_000)+" STORE kept", "GET kept"))
}
