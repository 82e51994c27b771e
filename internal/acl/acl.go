// Package acl decides who may do what: users, their passwords, and the commands, keys and channels
// that they may use. It knows nothing of connections.
//
// # Glossary
//
//   - A rule is one word that changes a user, such as +get, ~cache:* or >password (user.go).
//   - A selector is a set of commands, with the keys and channels that they may be used on
//     (selector.go). A user has a root selector and may have more. One selector must allow the whole
//     of a request: rights from two never add up.
//   - A denial says what in a request was not allowed (check.go). The log keeps the latest (log.go).
//   - A directory is all the users, and reads and writes the ACL file (directory.go, file.go).
//
// # Design
//
// Rules are worked out as they are given, not as requests arrive: a selector has a flag for each
// command, so a check is one lookup and then a match of each key. The keys are found by the
// command's spec, the same that prefetching uses. A user who may do everything is not checked at all.
//
// Rules apply to a copy, which replaces the user only if all of them were good. What a user's
// description says gives the same user again when it is read back, so a saved file always loads.
//
// Only the SHA-256 of a password is kept, and no error repeats a password.
package acl

import (
	"strings"

	"miniredisd/internal/spec"
)

// A Command is what rules and checks need to know of a command or subcommand.
type Command struct {
	ID          int    // from 0 up, with no gaps
	Name        string // "client|id" for a subcommand
	Flags       spec.Flags
	Categories  spec.Categories
	Keys        spec.Keys
	Subcommands []*Command
}

// A Catalog is every command and subcommand, by name.
type Catalog map[string]*Command

// Category returns the category with a name, in any case, or zero.
func Category(name string) spec.Categories {
	for bit, known := range spec.AllCategories.Names() {
		if known == Lower(name) {
			return 1 << bit
		}
	}
	return 0
}

// Lower puts a name in lower case. It folds ASCII only, and leaves bytes that are not UTF-8 as they are.
func Lower(s string) string {
	folded := []byte(s)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

// spaces separate the words of a description.
const spaces = " \t\n\v\f\r"

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(spaces, r) })
}

// fitsInWord reports whether text can stand in a description without being cut in two.
func fitsInWord(text string) bool { return !strings.ContainsAny(text, spaces+"\x00") }
