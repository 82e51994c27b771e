package acl

import (
	"maps"
	"slices"
	"strings"
)

// DefaultUser is the name of the user that every connection starts as.
const DefaultUser = "default"

// A Directory is all the users of a server. It always has the default user.
type Directory struct {
	// AllChannelsByDefault gives every channel to the selectors that are made from now on.
	AllChannelsByDefault bool

	catalog Catalog
	users   map[string]*User
}

// NewDirectory returns a directory of the default user alone, who needs no password and may do
// everything.
func NewDirectory(catalog Catalog) *Directory {
	everything := selector{newCommandSet(catalog, true), patterns{all: true}, patterns{all: true}}
	return &Directory{catalog: catalog, users: map[string]*User{
		DefaultUser: {Name: DefaultUser, enabled: true, passwords: Passwords{any: true}, selectors: []selector{everything}},
	}}
}

// User returns the user with a name, or nil.
func (d *Directory) User(name string) *User { return d.users[name] }

// Default returns the default user.
func (d *Directory) Default() *User { return d.users[DefaultUser] }

// Users returns them all, by name.
func (d *Directory) Users() []*User {
	return slices.SortedFunc(maps.Values(d.users), func(a, b *User) int { return strings.Compare(a.Name, b.Name) })
}

// Authenticate returns the user whom a name and password prove, or nil. A name that is unknown
// takes the same steps as a password that is wrong.
func (d *Directory) Authenticate(name, password []byte) *User {
	u := d.users[string(name)]
	if u == nil {
		u = new(User)
	}
	if u.passwords.accept(password) && u.enabled {
		return u
	}
	return nil
}

// Set applies all of some rules to a user, who is made if need be, or none.
func (d *Directory) Set(name string, rules []string) error {
	u := d.users[name]
	switch {
	case name == "":
		return errNoName
	case !fitsInWord(name):
		return errBadName
	case u == nil:
		u = d.newUser(name)
	}
	edited, err := d.edit(u, rules)
	if err == nil {
		*u, d.users[name] = *edited, u
	}
	return err
}

// Remove deletes a user other than the default, and reports whether there was one. Whoever still
// holds it may do nothing.
func (d *Directory) Remove(name string) bool {
	u := d.users[name]
	if u == nil || name == DefaultUser {
		return false
	}
	*u = User{Name: name, selectors: []selector{{commands: newCommandSet(d.catalog, false)}}}
	delete(d.users, name)
	return true
}

// OnePassword returns what requirepass means: only this password, or if it is empty, any.
func OnePassword(password string) (p Passwords) {
	if p.any = password == ""; !p.any {
		_ = p.apply(">" + password) // Adding cannot fail.
	}
	return p
}

// Passwords returns the user's.
func (u *User) Passwords() Passwords { return u.passwords }

// SetPasswords replaces the user's.
func (u *User) SetPasswords(p Passwords) { u.passwords = p }
