package pattern

import "strings"

// MaxRepetitions is how many of ?, *, + and - a match may be inside at once. Each takes a frame of
// Go's stack.
const MaxRepetitions = 10_000

// Host is told of a match's work and mistakes.
type Host interface {
	// Step reports n units of work. It may panic.
	Step(n int)
	// Errorf reports a mistake in the pattern. It must panic.
	Errorf(format string, args ...any)
}

// Matcher matches one pattern against one subject.
type Matcher struct {
	Pattern *Pattern
	Subject string
	Host    Host

	// With no alternatives in a pattern, a match passes every capture, so backtracking has
	// nothing to undo here.
	captures [MaxCaptures]struct{ start, end int }
	work     int
}

// workPerReport is how many bytes are examined between calls of Host.Step.
const workPerReport = 1024

func (m *Matcher) spend(work int) {
	if m.work += work; m.work >= workPerReport {
		m.Host.Step(m.work / 2)
		m.work = 0
	}
}

// Find returns the first match that starts at or after from.
func (m *Matcher) Find(from int) (start, end int, found bool) {
	for start = from; start <= len(m.Subject); start++ {
		if end = m.match(m.Pattern.items, start, 0); end >= 0 || m.Pattern.anchored {
			break
		}
	}
	m.Host.Step(m.work / 2)
	m.work = 0
	return start, end, end >= 0 && start <= len(m.Subject)
}

// Captures returns how many captures the pattern has.
func (m *Matcher) Captures() int { return len(m.Pattern.kinds) }

// Capture returns capture i of the last match, counting from 0. That of "()" has only a start.
func (m *Matcher) Capture(i int) (start, end int, isPosition bool) {
	if m.Pattern.kinds[i] == captureUnfinished {
		m.Host.Errorf("unfinished capture")
	}
	return m.captures[i].start, m.captures[i].end, m.Pattern.kinds[i] == capturePosition
}

func (m *Matcher) accepts(it *item, at int) bool {
	return at < len(m.Subject) && it.set.has(m.Subject[at])
}

// match returns where the items end if they match from at, or -1.
func (m *Matcher) match(items []item, at, depth int) int {
	if depth > MaxRepetitions {
		m.Host.Errorf("pattern too complex")
	}
	for i := 0; i < len(items) && at >= 0; i++ {
		m.spend(1)
		switch it := &items[i]; it.op {
		case opOne:
			if !m.accepts(it, at) {
				return -1
			}
			at++
		case opOptional, opMost:
			// Try the longer runs here, and go on in this frame with the empty one.
			for taken := m.run(it, at); taken > 0; taken-- {
				if end := m.match(items[i+1:], at+taken, depth+1); end >= 0 {
					return end
				}
			}
		case opFewest:
			for ; m.accepts(it, at); at++ {
				if end := m.match(items[i+1:], at, depth+1); end >= 0 {
					return end
				}
			}
		default:
			at = m.matchFixed(it, at)
		}
	}
	return at
}

// run returns the most bytes that a repetition can take.
func (m *Matcher) run(it *item, at int) int {
	n := 0
	for m.accepts(it, at+n) && (n == 0 || it.op == opMost) {
		n++
	}
	m.spend(n)
	return n
}

// matchFixed matches an item that can match in only one way.
func (m *Matcher) matchFixed(it *item, at int) int {
	matches := true
	switch it.op {
	case opOpen:
		m.captures[it.x].start = at
	case opClose:
		m.captures[it.x].end = at
	case opCopy:
		start, end, isPosition := m.Capture(int(it.x))
		if isPosition {
			return -1
		}
		m.spend((end - start) / 16)
		matches = strings.HasPrefix(m.Subject[at:], m.Subject[start:end])
		at += end - start
	case opBalanced:
		return m.balance(it.x, it.y, at)
	case opFrontier:
		matches = !it.set.has(m.byteAt(at-1)) && it.set.has(m.byteAt(at))
	case opEnd:
		matches = at == len(m.Subject)
	default:
		m.Host.Errorf("%s", m.Pattern.mistake)
	}
	if !matches {
		return -1
	}
	return at
}

// byteAt takes the subject to lie between zero bytes.
func (m *Matcher) byteAt(i int) byte {
	if i < 0 || i >= len(m.Subject) {
		return 0
	}
	return m.Subject[i]
}

func (m *Matcher) balance(opener, closer byte, at int) int {
	if m.byteAt(at) != opener {
		return -1
	}
	for open := 1; at+1 < len(m.Subject); {
		m.spend(1)
		switch at++; m.Subject[at] {
		case closer:
			if open--; open == 0 {
				return at + 1
			}
		case opener:
			open++
		}
	}
	return -1
}
