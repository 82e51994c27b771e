// Package pattern matches the patterns of section 5.4.1 of the Lua 5.1 manual.
//
// A pattern is compiled to a list of items, in which whatever matches one byte is a set of 256
// bits, and matched by backtracking. That can take exponential time, so the matcher reports its
// work as it goes, and its caller may stop it by panicking. A mistake in a pattern is an item too,
// since Lua reports one only if matching gets that far.
package pattern

import "strings"

// MaxCaptures is the most captures that a pattern may have, as in Lua.
const MaxCaptures = 32

// ItemSize is about how many bytes Compile allocates for each byte of a pattern.
const ItemSize = 48

// Pattern is a compiled pattern. It never changes.
type Pattern struct {
	items    []item
	anchored bool
	// kinds has an entry for each capture.
	kinds []captureKind
	// mistake is the message of the last item, if that is opMistake.
	mistake string
}

type captureKind byte

const (
	captureUnfinished captureKind = iota
	captureText
	capturePosition
)

type op byte

const (
	opOne      op = iota // A byte of the set.
	opOptional           // The same, followed by ?.
	opMost               // By *. With +, it is opOne and then this.
	opFewest             // By -.
	opOpen               // The start of capture x.
	opClose              // Its end.
	opCopy               // What capture x matched.
	opBalanced           // From x to the y that balances it.
	opFrontier           // Between a byte outside the set and one in it.
	opEnd                // The end of the subject.
	opMistake
)

type item struct {
	set  set
	op   op
	x, y byte
}

// Compile never fails. A leading ^ is an anchor only if anchors is true: to gmatch it is a byte.
func Compile(source string, anchors bool) *Pattern {
	p := &Pattern{}
	source, _, _ = strings.Cut(source, "\x00") // As in C. Patterns spell it %z.
	if anchors {
		source, p.anchored = strings.CutPrefix(source, "^")
	}
	p.items = make([]item, 0, len(source))
	for source != "" {
		source = p.compileItem(source)
	}
	return p
}

// Anchored reports whether the pattern matches only where the search starts.
func (p *Pattern) Anchored() bool { return p.anchored }

func (p *Pattern) add(it item, rest string) string {
	p.items = append(p.items, it)
	return rest
}

// fail ends the pattern with a mistake.
func (p *Pattern) fail(message string) string {
	p.mistake = message
	return p.add(item{op: opMistake}, "")
}

// compileItem adds the item at the start of s, and returns the rest.
func (p *Pattern) compileItem(s string) string {
	switch {
	case s[0] == '(':
		return p.open(s[1:])
	case s[0] == ')':
		for i := len(p.kinds) - 1; i >= 0; i-- {
			if p.kinds[i] == captureUnfinished {
				p.kinds[i] = captureText
				return p.add(item{op: opClose, x: byte(i)}, s[1:])
			}
		}
		return p.fail("invalid pattern capture")
	case s == "$":
		return p.add(item{op: opEnd}, "")
	case strings.HasPrefix(s, "%b"):
		if len(s) < 4 {
			return p.fail("unbalanced pattern")
		}
		return p.add(item{op: opBalanced, x: s[2], y: s[3]}, s[4:])
	case strings.HasPrefix(s, "%f"):
		if !strings.HasPrefix(s, "%f[") {
			return p.fail("missing '[' after '%f' in pattern")
		}
		set, rest, mistake := cutSet(s[2:])
		if mistake != "" {
			return p.fail(mistake)
		}
		return p.add(item{op: opFrontier, set: set}, rest)
	case len(s) > 1 && s[0] == '%' && s[1]-'0' < 10:
		i := s[1] - '1'
		if int(i) >= len(p.kinds) || p.kinds[i] == captureUnfinished {
			return p.fail("invalid capture index")
		}
		return p.add(item{op: opCopy, x: i}, s[2:])
	}
	return p.repetition(s)
}

func (p *Pattern) open(rest string) string {
	if len(p.kinds) == MaxCaptures {
		return p.fail("too many captures")
	}
	kind := captureUnfinished
	if strings.HasPrefix(rest, ")") {
		kind, rest = capturePosition, rest[1:]
	}
	p.kinds = append(p.kinds, kind)
	return p.add(item{op: opOpen, x: byte(len(p.kinds) - 1)}, rest)
}

func (p *Pattern) repetition(s string) string {
	set, rest, mistake := cutSet(s)
	if mistake != "" {
		return p.fail(mistake)
	}
	switch rest[:min(len(rest), 1)] {
	case "?":
		return p.add(item{op: opOptional, set: set}, rest[1:])
	case "-":
		return p.add(item{op: opFewest, set: set}, rest[1:])
	case "+":
		p.add(item{op: opOne, set: set}, "")
		fallthrough
	case "*":
		return p.add(item{op: opMost, set: set}, rest[1:])
	}
	return p.add(item{op: opOne, set: set}, rest)
}
