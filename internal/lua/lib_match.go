package lua

import (
	"strings"

	"miniredisd/internal/lua/pattern"
)

// Compiled patterns are kept, up to this many of this length.
const (
	maxKeptPatterns = 256
	maxKeptLength   = 128
)

type patternKey struct {
	source  string
	anchors bool
}

func (m *Machine) pattern(source string, anchors bool) *pattern.Pattern {
	if p := m.patterns[patternKey{source, anchors}]; p != nil {
		return p
	}
	m.Charge(len(source) * pattern.ItemSize)
	p := pattern.Compile(source, anchors)
	if len(source) <= maxKeptLength {
		if len(m.patterns)%maxKeptPatterns == 0 {
			m.patterns = map[patternKey]*pattern.Pattern{}
		}
		m.patterns[patternKey{strings.Clone(source), anchors}] = p
	}
	return p
}

// search is a pattern, a subject and where they last matched.
type search struct {
	pattern.Matcher
	m          *Machine
	start, end int
}

func (s *search) init(m *Machine, subject, source string, anchors bool) {
	s.m, s.Host, s.Subject, s.Pattern = m, m, subject, m.pattern(source, anchors)
}

func (s *search) find(from int) (found bool) {
	s.start, s.end, found = s.Find(from)
	return found
}

// after is where to look for the next match: an empty one must not be found again.
func (s *search) after() int { return max(s.end, s.start+1) }

// capture returns capture i, counting from 0. In a pattern with none, the whole match is the first.
func (s *search) capture(i int) Value {
	start, end, isPosition := s.start, s.end, false
	if i < s.Captures() {
		start, end, isPosition = s.Capture(i)
	} else if i > 0 {
		s.m.Errorf("invalid capture index")
	}
	if isPosition {
		return NumberValue(float64(start + 1))
	}
	return s.m.part(s.Subject, s.Subject[start:end])
}

// pushCaptures pushes the captures, but at least atLeast, and returns how many.
func (s *search) pushCaptures(atLeast int) int {
	n := max(s.Captures(), atLeast)
	for i := range n {
		s.m.Push(s.capture(i))
	}
	return n
}

// searchArguments returns what find and match begin with. from counts from 0.
func (m *Machine) searchArguments() (subject, source string, from int) {
	subject, source = m.CheckString(1), m.CheckString(2)
	return subject, source, min(max(fromStart(subject, m.OptInteger(3, 1))-1, 0), len(subject))
}

func (m *Machine) pushRange(start, end int) int {
	m.Push(NumberValue(float64(start + 1)))
	m.Push(NumberValue(float64(end)))
	return 2
}

func stringFind(m *Machine) int {
	subject, source, from := m.searchArguments()
	if Truth(m.Arg(4)) || !strings.ContainsAny(beforeZero(source), "^$*+?.([%-") {
		at := strings.Index(subject[from:], source)
		if at < 0 {
			m.Step((len(subject) - from + len(source)) / bytesPerStep)
			return m.Return(Nil)
		}
		m.Step((at + len(source)) / bytesPerStep)
		return m.pushRange(from+at, from+at+len(source))
	}
	var s search
	if s.init(m, subject, source, true); !s.find(from) {
		return m.Return(Nil)
	}
	return m.pushRange(s.start, s.end) + s.pushCaptures(0)
}

func stringMatch(m *Machine) int {
	subject, source, from := m.searchArguments()
	var s search
	if s.init(m, subject, source, true); !s.find(from) {
		return m.Return(Nil)
	}
	return s.pushCaptures(1)
}

func stringGmatch(m *Machine) int {
	var s search
	s.init(m, m.CheckString(1), m.CheckString(2), false)
	from := 0
	return m.Return(holding(m.NewFunction(func(*Machine) int {
		if !s.find(from) {
			return 0
		}
		from = s.after()
		return s.pushCaptures(1)
	}), m.Arg(1)))
}

func stringGsub(m *Machine) int {
	var s search
	s.init(m, m.CheckString(1), m.CheckString(2), true)
	replacement, limit := m.Arg(3), m.OptInt(4, len(s.Subject)+1)
	switch replacement.(type) {
	case String, Number, *Table, *Function:
	default:
		m.ArgError(3, "string/function/table expected")
	}
	if s.Pattern.Anchored() {
		limit = min(limit, 1)
	}
	out, copied, count := text{m: m}, 0, 0
	for from := 0; count < limit && s.find(from); from = s.after() {
		m.Step(2)
		out.add(s.Subject[copied:s.start])
		s.replace(&out, replacement)
		copied = s.end
		count++
	}
	out.add(s.Subject[copied:])
	m.Push(out.value())
	m.Push(NumberValue(float64(count)))
	return 2
}

// replace adds what takes the place of the last match.
func (s *search) replace(out *text, replacement Value) {
	m := s.m
	var result Value
	switch replacement.(type) {
	case *Table:
		result = m.Index(replacement, s.capture(0))
	case *Function:
		m.Push(replacement)
		m.callPushed(s.pushCaptures(1), 1)
		result = m.pop()
	default:
		template, _ := ToString(replacement)
		s.expand(out, template)
		return
	}
	switch replaced, ok := ToString(result); {
	case ok:
		out.add(replaced)
	case Truth(result):
		m.Errorf("invalid replacement value (a %s)", TypeName(result))
	default:
		out.add(s.Subject[s.start:s.end])
	}
}

// expand adds a template, with %0 to %9 filled in.
func (s *search) expand(out *text, template string) {
	for {
		plain, rest, found := strings.Cut(template, "%")
		if out.add(plain); !found {
			return
		}
		s.m.Step(1)
		if rest == "" {
			rest = "\x00" // Lua reads the zero that ends a C string.
		}
		switch c := rest[0]; {
		case c == '0':
			out.add(s.Subject[s.start:s.end])
		case isDigit(c):
			capture, _ := ToString(s.capture(int(c - '1')))
			out.add(capture)
		default:
			out.add(rest[:1])
		}
		template = rest[1:]
	}
}
