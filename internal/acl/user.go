package acl

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strings"
)

// A User is a name, the passwords that prove it, and what it may do. A directory changes its
// users in place, so that whoever holds one always sees the current rules.
type User struct {
	Name string

	enabled       bool
	skipsSanitize bool // only kept and shown: every payload is checked here
	passwords     Passwords
	selectors     []selector // the root, and then any others
}

// Passwords are all that prove one user. The value never changes in place.
type Passwords struct {
	any    bool // nopass
	hashes []hash
}

type hash [sha256.Size]byte

func (p Passwords) accept(password []byte) bool {
	given, matches := sha256.Sum256(password), 0
	for _, h := range p.hashes {
		matches |= subtle.ConstantTimeCompare(h[:], given[:])
	}
	return p.any || matches == 1
}

// apply takes a rule that starts with one of > < # !.
func (p *Passwords) apply(rule string) error {
	h := hash(sha256.Sum256([]byte(rule[1:])))
	if rule[0] == '#' || rule[0] == '!' {
		decoded, err := hex.DecodeString(rule[1:])
		if err != nil || len(decoded) != len(h) || rule != Lower(rule) {
			return errBadHash
		}
		h = hash(decoded)
	}
	adds, at := rule[0] == '>' || rule[0] == '#', slices.Index(p.hashes, h)
	switch {
	case adds && at < 0:
		*p = Passwords{hashes: append(slices.Clip(p.hashes), h)}
	case !adds && at < 0:
		return errNoSuchPassword
	case !adds:
		p.hashes = slices.Concat(p.hashes[:at], p.hashes[at+1:])
	}
	return nil
}

func (d *Directory) newUser(name string) *User {
	return &User{Name: name, selectors: []selector{d.newSelector()}}
}

// edit returns a copy of a user with some rules applied. Its error is a *RuleError.
func (d *Directory) edit(old *User, rules []string) (*User, error) {
	u := *old
	u.selectors = slices.Clone(old.selectors)
	u.selectors[0] = old.selectors[0].clone() // No rule changes the others.
	for i := 0; i < len(rules); i++ {
		rule := rules[i]
		if strings.HasPrefix(rule, "(") { // A selector may be spread over several words.
			more := slices.IndexFunc(rules[i:], func(word string) bool { return strings.HasSuffix(word, ")") })
			if more < 0 {
				return nil, &RuleError{rule, i, errUnmatched}
			}
			rule = strings.Join(rules[i:i+more+1], " ")
			i += more
		}
		if err := d.apply(&u, rule); err != nil {
			return nil, &RuleError{rule, i, err}
		}
	}
	return &u, nil
}

func (d *Directory) apply(u *User, rule string) error {
	switch folded := Lower(rule); {
	case rule == "":
	case folded == "on", folded == "off":
		u.enabled = folded == "on"
	case folded == "sanitize-payload", folded == "skip-sanitize-payload":
		u.skipsSanitize = folded == "skip-sanitize-payload"
	case folded == "nopass", folded == "resetpass":
		u.passwords = Passwords{any: folded == "nopass"}
	case folded == "clearselectors":
		u.selectors = u.selectors[:1]
	case folded == "reset":
		*u = *d.newUser(u.Name)
	case isAboutPassword(rule):
		return u.passwords.apply(rule)
	case rule[0] == '(':
		s, err := d.parseSelector(rule[1 : len(rule)-1])
		u.selectors = append(u.selectors, s)
		return err
	default:
		return u.selectors[0].apply(d.catalog, rule)
	}
	return nil
}

func isAboutPassword(rule string) bool { return strings.IndexAny(rule, "><#!") == 0 }

// NeedsNoPassword reports whether the user takes any password, even if it is off.
func (u *User) NeedsNoPassword() bool { return u.passwords.any }

// Open reports whether anyone may be this user, without a password.
func (u *User) Open() bool { return u.enabled && u.passwords.any }

// Flags returns the user's switches, as the rules that set them.
func (u *User) Flags() []string {
	flags := []string{"off"}
	if u.enabled {
		flags[0] = "on"
	}
	if u.passwords.any {
		flags = append(flags, "nopass")
	}
	if u.skipsSanitize {
		return append(flags, "skip-sanitize-payload")
	}
	return append(flags, "sanitize-payload")
}

// Hashes returns those of the user's passwords, in hexadecimal.
func (u *User) Hashes() []string {
	hashes := make([]string, len(u.passwords.hashes))
	for i, h := range u.passwords.hashes {
		hashes[i] = hex.EncodeToString(h[:])
	}
	return hashes
}

// Selectors describes the root selector and then the others.
func (u *User) Selectors() []Description {
	descriptions := make([]Description, len(u.selectors))
	for i := range u.selectors {
		descriptions[i] = u.selectors[i].describe()
	}
	return descriptions
}

// String returns the user's line in ACL LIST and the ACL file.
func (u *User) String() string {
	words := append([]string{"user", u.Name}, u.Flags()...)
	for _, h := range u.Hashes() {
		words = append(words, "#"+h)
	}
	selectors := u.Selectors()
	words = append(words, selectors[0].rules())
	for _, s := range selectors[1:] {
		words = append(words, "("+s.rules()+")")
	}
	return strings.Join(words, " ")
}
