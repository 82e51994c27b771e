package aof

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"miniredisd/internal/number"
	"miniredisd/internal/resp"
)

// A role is what a file is for, spelled as in a manifest.
type role string

const (
	base        role = "b"
	incremental role = "i"
	history     role = "h" // Replaced by a rewrite, and not yet removed.
)

// An entry is one line of a manifest.
type entry struct {
	name     string
	sequence int64
	role     role
}

// A manifest lists a folder's files in the order of replay: the base, if any, comes first.
type manifest []entry

// parseManifest reads lines such as "file appendonly.aof.2.base.rdb seq 2 type b". It leaves out
// history files.
func parseManifest(text []byte) (m manifest, err error) {
	names, line := map[string]bool{}, 0
	for raw := range bytes.Lines(bytes.TrimPrefix(text, []byte("\ufeff"))) {
		line++
		if raw = bytes.TrimSpace(raw); len(raw) == 0 || raw[0] == '#' {
			continue
		}
		e, err := parseEntry(raw)
		if err == nil && names[e.name] {
			err = errors.New("the file is listed twice")
		}
		if err == nil {
			m, err = m.with(e)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		names[e.name] = true
	}
	if len(m) == 0 {
		return nil, errors.New("it lists no files")
	}
	return m, nil
}

func parseEntry(line []byte) (e entry, err error) {
	words, ok := resp.SplitLine(line)
	if !ok || len(words)%2 != 0 {
		return e, errors.New("expected pairs of words")
	}
	for pair := range slices.Chunk(words, 2) {
		switch strings.ToLower(string(pair[0])) { // Later versions of Redis add other pairs.
		case "file":
			e.name = string(pair[1])
		case "seq":
			e.sequence, _ = number.ParseInt(pair[1])
		case "type":
			e.role = role(pair[1])
		}
	}
	switch {
	case !filepath.IsLocal(e.name) || filepath.Base(e.name) != e.name:
		return e, errors.New("expected 'file' and a name without a folder")
	case e.sequence <= 0:
		return e, errors.New("expected 'seq' and a positive number")
	case e.role != base && e.role != incremental && e.role != history:
		return e, errors.New("expected 'type' and b, i or h")
	}
	return e, nil
}

// with returns m with e in its place.
func (m manifest) with(e entry) (manifest, error) {
	switch {
	case e.role == history:
		return m, nil
	case e.role == base && len(m) > 0 && m[0].role == base:
		return nil, errors.New("a second base")
	case e.role == base:
		return slices.Insert(m, 0, e), nil
	case len(m) > 0 && m[len(m)-1].role == incremental && m[len(m)-1].sequence >= e.sequence:
		return nil, errors.New("the incremental files are out of order")
	}
	return append(m, e), nil
}

func (m manifest) lists(name string) bool {
	return slices.ContainsFunc(m, func(e entry) bool { return e.name == name })
}

func (m manifest) encode() (text []byte) {
	for _, e := range m {
		text = fmt.Appendf(text, "file %s seq %d type %s\n", quote(e.name), e.sequence, e.role)
	}
	return text
}

// quote spells name so that [resp.SplitLine] reads it as one word.
func quote(name string) string {
	var escaped []byte
	for _, c := range []byte(name) {
		if c <= ' ' || c > '~' || c == '"' || c == '\'' || c == '\\' {
			escaped = fmt.Appendf(escaped, `\x%02x`, c)
		} else {
			escaped = append(escaped, c)
		}
	}
	if len(escaped) == len(name) {
		return name
	}
	return `"` + string(escaped) + `"`
}
