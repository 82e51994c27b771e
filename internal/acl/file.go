package acl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"miniredisd/internal/textfile"
)

// A Definition is a whole user, as a line of the ACL file or a user directive gives it.
type Definition struct {
	Where string   // for errors
	Words []string // the name, and then the rules
}

// ParseFile returns the definitions in an ACL file. As in Redis, quotes mean nothing there, so a
// password may contain them.
func ParseFile(path, text string) ([]Definition, error) {
	var definitions []Definition
	for i, line := range textfile.Lines([]byte(text)) {
		where := fmt.Sprintf("%s:%d", path, i+1)
		switch words := wordsOf(line); {
		case strings.Contains(line, "\x00"):
			return nil, fmt.Errorf("%s: has a zero byte: save the file as UTF-8", where)
		case len(words) == 0 || words[0][0] == '#':
		case len(words) == 1 || Lower(words[0]) != "user":
			return nil, fmt.Errorf("%s: should start with user keyword followed by the username", where)
		default:
			definitions = append(definitions, Definition{where, words[1:]})
		}
	}
	return definitions, nil
}

// File returns the text of an ACL file that gives these users.
func (d *Directory) File() string {
	var text strings.Builder
	for _, u := range d.Users() {
		text.WriteString(u.String() + "\n")
	}
	return text.String()
}

// Replace makes the definitions the only users, or after an error changes nothing. If they leave
// out the default user, it may do everything and has the given passwords.
func (d *Directory) Replace(definitions []Definition, byDefault Passwords) error {
	next := &Directory{AllChannelsByDefault: d.AllChannelsByDefault, catalog: d.catalog, users: map[string]*User{}}
	for _, definition := range definitions {
		if err := next.define(definition.Words[0], definition.Words[1:]); err != nil {
			return fmt.Errorf("%s: %w", definition.Where, err)
		}
	}
	if next.Default() == nil {
		next.users[DefaultUser] = NewDirectory(d.catalog).Default()
		next.Default().passwords = byDefault
	}

	for name, u := range d.users {
		if successor := next.users[name]; successor != nil {
			*u, next.users[name] = *successor, u
		} else {
			d.Remove(name)
		}
	}
	d.users = next.users
	return nil
}

func (d *Directory) define(name string, rules []string) error {
	if d.users[name] != nil {
		return fmt.Errorf("Duplicate user '%s' found", name)
	}
	err := d.Set(name, rules)
	var bad *RuleError
	switch {
	case !errors.As(err, &bad):
		return err
	case bad.rule == "#":
		return errors.New("a comment needs a line of its own")
	case errors.Is(bad.cause, errSyntax) && slices.ContainsFunc(rules[:bad.index], func(r string) bool { return strings.HasPrefix(r, ">") }):
		// It may be the rest of a password with a space in it.
		return fmt.Errorf("rule %d of user '%s': %w", bad.index+1, name, bad.cause)
	}
	return fmt.Errorf("rule '%s' of user '%s': %w", bad.shown(), name, bad.cause)
}
