package engine

import (
	"strings"

	"miniredisd/internal/acl"
)

// RewriteConfig makes the configuration file give the settings as they now are, and the users too
// unless they have a file of their own.
func (c *Ctx) RewriteConfig() error {
	settings := *c.Engine.Config()
	if settings.File == "" {
		return Error("ERR The server is running without a config file")
	}
	users, saved := c.changedUsers(), settings
	if c.Users().Default().Open() {
		saved.RequirePass = "" // ACL SETUSER has taken it away, and the next start would bring it back.
	}
	if err := saved.Rewrite(users); err != nil {
		c.Engine.Logger.Warn("Cannot rewrite the configuration file", "error", err)
		return Error("ERR Rewriting config file: " + err.Error())
	}
	if users != nil {
		settings.Users = users
		c.Engine.SetConfig(settings)
	}
	return nil
}

// changedUsers returns the user directives that would give the users, or nil if those in the
// settings do.
func (c *Ctx) changedUsers() [][]string {
	e := c.Engine
	if e.aclFile.fs != nil {
		return nil
	}
	given := func(directives [][]string) *acl.Directory {
		d := acl.NewDirectory(e.Commands.catalog)
		d.AllChannelsByDefault = e.users.AllChannelsByDefault
		_ = d.Replace(definitionsOf(directives), acl.OnePassword(e.Config().RequirePass)) // They were read before.
		return d
	}
	if given(e.Config().Users).File() == e.users.File() {
		return nil
	}
	// A needless line for the default user would override a later edit of requirepass.
	implied, directives := given(nil).Default().String(), [][]string{}
	for _, u := range e.users.Users() {
		if line := u.String(); line != implied {
			directives = append(directives, strings.Split(line, " ")[1:])
		}
	}
	return directives
}

func definitionsOf(directives [][]string) []acl.Definition {
	definitions := make([]acl.Definition, len(directives))
	for i, words := range directives {
		definitions[i] = acl.Definition{Where: "the user setting", Words: words}
	}
	return definitions
}
