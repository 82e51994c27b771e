package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBitsAndSketchesAllocateNothing(t *testing.T) {
	r := newRig(t, 1)
	r.do("PFADD dense a", "PFDEBUG TODENSE dense")
	for _, requests := range [][]string{
		{"SETBIT b 9000 1", "GETBIT b 7", "BITCOUNT b 1 -1", "BITPOS b 1", "BITOP XOR d b d", "BITFIELD b INCRBY u8 #2 1"},
		{"PFADD h a b", "PFCOUNT h", "PFMERGE dense h", "PFCOUNT dense", "PFCOUNT dense h", "DEL h"},
		{"BF.ADD f a", "BF.MADD f b c", "BF.INSERT f NOCREATE ITEMS d", "BF.MEXISTS f a z", "DEL f"},
		{"CL.THROTTLE c 15 30 60"},
	} {
		r.allocatesNothing(t, requests...)
	}
}

func TestBitsAndSketchesCommitOnlyChanges(t *testing.T) {
	r := newRig(t, 1)
	var changes journal
	r.Observe(&changes)
	for _, request := range []string{"SETBIT b 9 0", "BITFIELD b SET u8 0 1", "PFADD h a", "PFCOUNT h", "BF.ADD f a"} {
		r.do(request, request)
	}
	r.do("BITOP NOT d b", "BITOP NOT d none", "BITOP NOT d none", "PFMERGE m", "BF.LOADCHUNK l 1 junk")
	assert.Equal(t, journal{"setbit b@0", "setbit b@0", "pfadd h@0", " h@0", " f@0", "set d@0", "del d@0", "pfadd m@0"}, changes)
}
