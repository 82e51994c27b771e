package object

import (
	"cmp"
	"slices"
)

// Redis stamps a key with the second of its last use. A busy cache replaces all its keys within a
// few seconds, and then cannot tell old from new. Milliseconds would wrap 24 bits in five hours.
//
// So this clock ticks once a second, and also whenever it is hurried, which the engine does as a
// cache turns over. Marks say which tick went with which second, for OBJECT IDLETIME:
//
//	second   100   101   102               103   104
//	tick     100   101   102  103  104     105   106
//	                               ^ mark {104, 102}
//
// A clock that is never hurried has one mark, and is Redis's. It never runs backwards.
type ticks struct {
	now, second int64
	given       int64  // the last argument of set
	marks       []mark // the start, and the last tick of each second in which it was hurried
}

type mark struct{ tick, second int64 }

func (t *ticks) set(second int64) {
	if t.marks == nil {
		*t = ticks{now: second, second: second, marks: []mark{{second, second}}}
	} else if passed := second - t.given; passed > 0 {
		t.now, t.second = t.now+passed, t.second+passed
	}
	t.given = second
}

func (t *ticks) hurry() {
	const mostMarks = 4096
	t.now++
	if last := len(t.marks) - 1; last > 0 && t.marks[last].second == t.second {
		t.marks[last].tick = t.now
	} else if t.marks = append(t.marks, mark{t.now, t.second}); len(t.marks) > mostMarks {
		t.thin()
	}
}

// thin drops each mark whose neighbours are within a hundredth of their age of one another.
func (t *ticks) thin() {
	kept, last := t.marks[:1], len(t.marks)-1
	for i := 1; i < last; i++ {
		if next := t.marks[i+1].second; next-kept[len(kept)-1].second > (t.second-next)/100 {
			kept = append(kept, t.marks[i])
		}
	}
	kept = append(kept, t.marks[last])
	t.marks = kept
}

func (t *ticks) secondsSince(tick int64) int64 {
	i, _ := slices.BinarySearchFunc(t.marks, tick, func(m mark, tick int64) int { return cmp.Compare(m.tick, tick) })
	from := t.marks[max(i-1, 0)]
	second := from.second + tick - from.tick
	if i < len(t.marks) {
		second = min(second, t.marks[i].second)
	}
	return t.second - second
}

// before returns a tick of so many seconds ago.
func (t *ticks) before(seconds int64) int64 {
	if seconds == 0 {
		return t.now
	}
	second := t.second - min(seconds, AccessMask)
	i, _ := slices.BinarySearchFunc(t.marks, second+1, func(m mark, second int64) int { return cmp.Compare(m.second, second) })
	from := t.marks[max(i-1, 0)]
	return from.tick + second - from.second
}
