package config

import (
	"errors"
	"slices"
	"strings"

	"miniredisd/internal/resp"
)

// A Setting is the declaration of one setting.
type Setting struct {
	Name     string   // In lower case.
	OldNames []string // Names from earlier versions of Redis, which work the same.
	Default  string   // As a user would write it.
	Access   Access
	Secret   bool   // No log, error or other client is shown its value.
	Doc      string // One sentence.
	value    value
	// verify, unless nil, runs once CONFIG SET has parsed all its values, and may refuse them.
	verify func() error
}

// Access says whether CONFIG SET may change a setting.
type Access int

// The kinds of access.
const (
	Mutable   Access = iota
	Immutable        // The server reads it only as it starts.
	Protected        // Changing it would let a client choose where files are written.
	Directive        // Each use adds an item to a list, as the server starts. CONFIG does not know it.
)

// Settings describes every setting, for documentation.
func Settings() []Setting { return new(Config).settings() }

func (s *Setting) names() []string { return append([]string{s.Name}, s.OldNames...) }

// setText sets s from one string, which is split if s takes several words.
func (s *Setting) setText(text string) error {
	if s.value.parseWords == nil {
		return s.value.parse(text)
	}
	words, err := splitWords(text)
	if err != nil {
		return err
	}
	return s.value.parseWords(words)
}

// setWords sets s from the words that follow its name.
func (s *Setting) setWords(words []string) error {
	switch {
	case len(words) == 1:
		return s.setText(words[0])
	case len(words) == 0 && !s.value.optional:
		return errors.New("needs a value")
	case s.value.parseWords == nil:
		return errors.New("takes one value")
	}
	return s.value.parseWords(words)
}

func splitWords(text string) ([]string, error) {
	split, ok := resp.SplitLine([]byte(text))
	if !ok {
		return nil, errors.New("unbalanced quotes")
	}
	words := make([]string, len(split))
	for i, word := range split {
		words[i] = string(word)
	}
	return words, nil
}

// A table is all the settings of one Config.
type table []Setting

// find returns the setting with that name or old name, in any case, or nil.
func (t table) find(name string) *Setting {
	name = strings.ToLower(name)
	for i := range t {
		if t[i].Name == name || slices.Contains(t[i].OldNames, name) {
			return &t[i]
		}
	}
	return nil
}
