package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"miniredisd/internal/glob"
)

// A Pair is a setting's name and value in a reply to CONFIG GET.
type Pair struct{ Name, Value string }

// Get answers CONFIG GET. Case is ignored, each name is listed once, and a name
// given without wildcards comes back as the client spelled it.
func (c *Config) Get(patterns [][]byte) []Pair {
	var pairs []Pair
	for _, s := range c.settings() {
		for _, name := range s.names() {
			if spelling, ok := selects(patterns, name); ok && s.Access != Directive {
				pairs = append(pairs, Pair{spelling, s.value.format()})
			}
		}
	}
	return pairs
}

// selects reports whether any pattern asks for name, and how to spell it.
func selects(patterns [][]byte, name string) (spelling string, ok bool) {
	text := []byte(name)
	for _, pattern := range patterns {
		if bytes.EqualFold(pattern, text) {
			return string(pattern), true
		}
		if glob.MatchFold(pattern, text) && bytes.ContainsAny(pattern, "*?[") {
			return name, true
		}
	}
	return "", false
}

// Set answers CONFIG SET, whose arguments are names and values in turn. It
// changes all of the settings or none. Its error is the reply for the client.
func (c *Config) Set(pairs [][]byte) error { return c.SetAs(false, pairs) }

// SetAs is Set for a client who, if trusted, may change protected settings too.
func (c *Config) SetAs(trusted bool, pairs [][]byte) error {
	if len(pairs)%2 != 0 {
		return errors.New("ERR syntax error")
	}
	next := *c
	chosen, err := next.settings().choose(trusted, pairs)
	if err != nil {
		return err
	}
	for i, s := range chosen {
		if err := s.setText(string(pairs[2*i+1])); err != nil {
			return setFailed(strings.ToLower(string(pairs[2*i])), err.Error())
		}
	}
	for _, s := range chosen {
		if s.verify == nil {
			continue
		}
		if err := s.verify(); err != nil {
			return setFailed(s.Name, err.Error())
		}
	}
	if next.Dir != c.Dir && c.AppendOnly { // Its files would be split between two folders.
		return setFailed("dir", "can't be changed while appendonly is on")
	}
	next.asked = slices.DeleteFunc(slices.Clone(c.asked), func(old Pair) bool {
		return slices.ContainsFunc(chosen, func(s *Setting) bool { return s.Name == old.Name })
	})
	*c = next
	return nil
}

// choose returns the settings that pairs names. Like Redis, CONFIG SET judges
// every name before any value.
func (t table) choose(trusted bool, pairs [][]byte) ([]*Setting, error) {
	var chosen []*Setting
	for pair := range slices.Chunk(pairs, 2) {
		name := string(pair[0])
		s := t.find(name)
		switch {
		case s == nil || s.Access == Directive:
			oneLine := strings.NewReplacer("\r", " ", "\n", " ").Replace(name)
			return nil, fmt.Errorf("ERR Unknown option or number of arguments for CONFIG SET - '%s'", oneLine)
		case s.Access == Immutable:
			return nil, setFailed(name, "can't set immutable config")
		case s.Access == Protected && !trusted:
			return nil, setFailed(name, "can't set protected config")
		case slices.Contains(chosen, s):
			return nil, setFailed(name, "duplicate parameter")
		}
		chosen = append(chosen, s)
	}
	return chosen, nil
}

func setFailed(name, reason string) error {
	return fmt.Errorf("ERR CONFIG SET failed (possibly related to argument '%s') - %s", name, reason)
}
