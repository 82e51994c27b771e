package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A reader builds a Config from directives, which are the lines of a file and then the flags.
// Where a setting repeats the later one wins, except that save points and lists add up.
type reader struct {
	config   Config
	settings table
	named    []string            // the settings that directives have named
	added    map[string][]string // the words so far of those that add up
	foreign  map[string]error    // why each of Redis's other settings stops the start, if it does
	badDir   error               // why the latest dir does
	open     []string            // the files that are being read, outermost first
}

func newReader() *reader {
	r := &reader{config: Default(), added: map[string][]string{}, foreign: map[string]error{}}
	r.settings = r.config.settings()
	return r
}

var errUnknown = errors.New("unknown")

// apply carries out one directive. where says what to put before an error that is found later.
func (r *reader) apply(name string, words []string, where string) error {
	if strings.EqualFold(name, "include") {
		return r.include(words)
	}
	s := r.settings.find(name)
	if s == nil {
		return r.applyForeign(strings.ToLower(name), words, where)
	}
	r.named = append(r.named, s.Name)
	err := s.setWords(words)
	if s.Name == "dir" && len(words) == 1 { // A packaged file may name a missing one, which a flag overrides.
		if r.badDir = nil; err != nil {
			r.badDir = fmt.Errorf("%s %q: %w", where, words[0], err)
			r.config.Dir = words[0] // No include may fall back on another folder.
		}
		return nil
	}
	if err != nil || !s.value.accumulates {
		return err
	}
	added := strings.Fields(s.value.format())
	if len(added) == 0 {
		delete(r.added, s.Name)
		return nil
	}
	r.added[s.Name] = append(r.added[s.Name], added...)
	return s.setWords(r.added[s.Name])
}

// shown returns a directive's words for an error to quote, unless they may hold a secret.
func (r *reader) shown(name string, words []string) string {
	if s := r.settings.find(name); len(words) == 0 || s == nil || s.Secret {
		return ""
	}
	return fmt.Sprintf(" %q", strings.Join(words, " "))
}

func (r *reader) finish() (Config, error) {
	if r.badDir != nil {
		return Config{}, r.badDir
	}
	c := r.config
	for _, name := range c.Ignored {
		if err := r.foreign[name]; err != nil {
			return Config{}, err
		}
	}
	if c.File != "" {
		c.noteAsked()
	}
	if c.TestMode {
		c.keepOffFiles(r.named)
	}
	return c, nil
}

// nearest returns the name that the user most likely meant.
func (r *reader) nearest(name string) string {
	names := append(foreignNames(), "include")
	for _, s := range r.settings {
		names = append(names, s.names()...)
	}
	name = strings.ToLower(name)
	slices.Reverse(names) // A tie goes to a setting that does something.
	return slices.MinFunc(names, func(a, b string) int { return editDistance(name, a) - editDistance(name, b) })
}

// editDistance counts the insertions and deletions that turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1) // The longest subsequence shared with each prefix of b.
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			if a[i] == b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], max(diagonal, row[j], row[j+1])
		}
	}
	return len(a) + len(b) - 2*row[len(b)]
}
