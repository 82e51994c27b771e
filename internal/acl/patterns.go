package acl

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"miniredisd/internal/glob"
	"miniredisd/internal/spec"
)

// rights are what a key pattern grants, or what a request needs. A request that needs neither,
// such as EXISTS, is content with any pattern that matches.
type rights uint8

const (
	mayRead rights = 1 << iota
	mayWrite
	mayDoBoth = mayRead | mayWrite
)

func rightsFor(flags spec.KeyFlags) (needed rights) {
	if flags&spec.Access != 0 {
		needed |= mayRead
	}
	if flags&(spec.Insert|spec.Update|spec.Delete) != 0 {
		needed |= mayWrite
	}
	return needed
}

type pattern struct {
	text     []byte
	rights   rights
	isPrefix bool // It is plain bytes and then a star, as nearly all are.
}

func (p *pattern) matches(name []byte) bool {
	if p.isPrefix {
		return bytes.HasPrefix(name, p.text[:len(p.text)-1])
	}
	return glob.Match(p.text, name)
}

// patterns are a selector's keys, or its channels.
type patterns struct {
	all   bool
	list  []pattern      // in the order in which they were given
	index map[string]int // of the list
}

func (ps *patterns) clone() patterns {
	return patterns{ps.all, slices.Clone(ps.list), maps.Clone(ps.index)}
}

func (ps *patterns) add(text string, granted rights) error {
	if !fitsInWord(text) {
		return errSyntax
	}
	if err := glob.Check([]byte(text)); err != nil {
		return cause(strings.TrimPrefix(err.Error(), "ERR "))
	}
	if i, found := ps.index[text]; found {
		ps.list[i].rights |= granted
		return nil
	}
	if ps.index == nil {
		ps.index = map[string]int{}
	}
	prefix, starred := strings.CutSuffix(text, "*")
	ps.index[text] = len(ps.list)
	ps.list = append(ps.list, pattern{[]byte(text), granted, starred && !strings.ContainsAny(prefix, `*?[\`)})
	return nil
}

// allow reports whether one pattern both matches a name and grants all that is needed.
func (ps *patterns) allow(name []byte, needed rights) bool {
	for i := range ps.list {
		if p := &ps.list[i]; p.rights&needed == needed && p.matches(name) {
			return true
		}
	}
	return ps.all
}

// include is allow for a pattern in place of a name. It must be one of these, byte for byte.
func (ps *patterns) include(text []byte, needed rights) bool {
	i, found := ps.index[string(text)]
	return ps.all || found && ps.list[i].rights&needed == needed
}

// describe returns the rules that give these patterns. sign is ~ or &.
func (ps *patterns) describe(sign string) string {
	if ps.include([]byte("*"), mayDoBoth) {
		return sign + "*" // No other pattern may follow that one.
	}
	rules := make([]string, len(ps.list))
	for i, p := range ps.list {
		rules[i] = [...]string{mayRead: "%R", mayWrite: "%W", mayDoBoth: ""}[p.rights] + sign + string(p.text)
	}
	return strings.Join(rules, " ")
}
