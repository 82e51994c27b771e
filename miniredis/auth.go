package miniredis

import (
	"errors"

	"miniredisd/internal/acl"
	"miniredisd/internal/engine"
)

// RequireAuth has connections send AUTH with a password, or with "" no longer. That goes for those
// that are open too, unless they have sent one.
func (m *Miniredis) RequireAuth(pw string) { m.RequireUserAuth(acl.DefaultUser, pw) }

// RequireUserAuth adds a user who may do anything, or with "" for a password shuts one out. For as
// long as any user has a password, every connection must log in. ACL SETUSER gives finer control.
func (m *Miniredis) RequireUserAuth(username, pw string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, known := m.passwords[username]; !known && pw == "" && username != acl.DefaultUser {
		return // There is nobody to shut out, and a table of cases may give "" for the name too.
	}
	if m.passwords == nil {
		m.passwords = map[string]string{}
	}
	if m.passwords[username] = pw; pw == "" {
		delete(m.passwords, username)
	}

	var err error
	m.backend.Engine.Locked(func(c *engine.Ctx) {
		err = errors.Join(c.SetUser(username, m.rulesFor(username)), c.SetUser(acl.DefaultUser, m.rulesFor(acl.DefaultUser)))
		c.RevokeImplicitLogins()
	})
	if err != nil {
		panic("miniredis: " + err.Error()) // The name is not one that Redis allows.
	}
}

func (m *Miniredis) rulesFor(username string) []string {
	rules := []string{"on", "allkeys", "allchannels", "allcommands", "resetpass"}
	if pw, has := m.passwords[username]; has {
		return append(rules, ">"+pw)
	} else if username == acl.DefaultUser && len(m.passwords) == 0 {
		return append(rules, "nopass")
	}
	return rules
}
