package engine

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"miniredisd/internal/acl"
	"miniredisd/internal/config"
	"miniredisd/internal/textfile"
	"miniredisd/internal/vfs"
)

// An aclFile is where the users are kept.
type aclFile struct {
	fs   vfs.FS // nil if they are not
	path string
}

var errNoACLFile = errors.New("This Redis instance is not configured to use an ACL file. You may want to specify users via the " +
	"ACL SETUSER command and then issue a CONFIG REWRITE (assuming you have a Redis configuration file set) in order to store " +
	"users in the Redis configuration.")

// LoadAccess acts on the settings that can be wrong in ways that only the engine can tell: user,
// aclfile and rename-command. It must come before the first client.
func (e *Engine) LoadAccess(fs vfs.FS) (err error) {
	settings := e.Config()
	if e.Commands, err = e.Commands.renamed(settings.Renames); err != nil {
		return err
	}
	if settings.ACLFile == "" {
		return e.replaceUsers(definitionsOf(settings.Users))
	}
	if len(settings.Users) > 0 {
		return errors.New("users are given both by user and by aclfile: move them all into the file")
	}
	e.aclFile = aclFile{fs, settings.InDir(settings.ACLFile)}
	return e.clientless().LoadUsers()
}

// replaceUsers makes some definitions the only users. Redis saves "user default on nopass" unasked,
// and then lets that line override a requirepass that is added later, which leaves the server open.
// Here the password wins.
func (e *Engine) replaceUsers(definitions []acl.Definition) error {
	password := e.Config().RequirePass
	if err := e.users.Replace(definitions, acl.OnePassword(password)); err != nil {
		return err
	}
	if password != "" && e.users.Default().Open() {
		e.Logger.Warn("The default user needs the password in requirepass, although its rules say nopass")
		e.SetDefaultPasswords(acl.OnePassword(password))
	}
	return nil
}

// configureAccess acts on new settings. old is nil at the start.
func (e *Engine) configureAccess(old *config.Config) {
	settings := e.Config()
	if old == nil {
		e.users = acl.NewDirectory(e.Commands.catalog)
	}
	e.users.AllChannelsByDefault = settings.ACLPubSubDefault == config.AllChannels
	if old == nil || old.RequirePass != settings.RequirePass {
		e.SetDefaultPasswords(acl.OnePassword(settings.RequirePass))
	}
}

// SetDefaultPasswords replaces those of the default user. The caller holds the lock.
func (e *Engine) SetDefaultPasswords(passwords acl.Passwords) {
	e.users.Default().SetPasswords(passwords)
	for _, client := range e.clients {
		client.updateAccess()
	}
}

// Users returns them all, to be read only.
func (c *Ctx) Users() *acl.Directory { return c.Engine.users }

// SetUser applies all of some rules to a user, or none.
func (c *Ctx) SetUser(name string, rules []string) error {
	existing := c.Users().User(name)
	if err := c.Users().Set(name, rules); err != nil || existing == nil {
		return err
	}
	for _, client := range c.Engine.clients {
		if client.user == existing {
			c.review(client)
		}
	}
	return nil
}

// DeleteUsers deletes those of the named users that exist, but for the default, and counts them.
func (c *Ctx) DeleteUsers(names []string) (deleted int) {
	for _, name := range names {
		if c.Users().Remove(name) {
			deleted++
		}
	}
	c.reviewAll()
	return deleted
}

func (c *Ctx) reviewAll() {
	for _, client := range c.Engine.clients {
		c.review(client)
	}
}

// LoadUsers replaces the users with those of the ACL file, or after an error changes nothing.
func (c *Ctx) LoadUsers() error {
	file := c.Engine.aclFile
	if file.fs == nil {
		return errNoACLFile
	}
	text, err := file.read()
	if err != nil {
		return fmt.Errorf("Error loading ACLs: %w", err)
	}
	definitions, err := acl.ParseFile(file.path, string(text))
	if err == nil {
		err = c.Engine.replaceUsers(definitions)
	}
	c.reviewAll()
	return err
}

func (f aclFile) read() ([]byte, error) {
	if err := textfile.CheckOrdinary(f.path); err != nil {
		return nil, err
	}
	file, err := f.fs.Open(f.path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(file)
	return text, errors.Join(err, file.Close())
}

// SaveUsers replaces the ACL file, in one step.
func (c *Ctx) SaveUsers() error {
	file := c.Engine.aclFile
	if file.fs == nil {
		return errNoACLFile
	}
	if err := vfs.WriteFile(file.fs, file.path, strings.NewReader(c.Users().File())); err != nil {
		return fmt.Errorf("There was an error trying to save the ACLs: %w", err)
	}
	return nil
}
