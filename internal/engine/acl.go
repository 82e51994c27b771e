package engine

import (
	"fmt"
	"slices"

	"miniredisd/internal/acl"
)

// Access is checked in three places, which between them see every command that a connection
// causes: the gate, Call, and the retry of a blocked request. A client has the state Anonymous or
// Restricted only if there is something to check, so the others never come here.
//
// A client without a user is the server's own, as in a replay, and is never checked.

// ErrNoAuth is the reply to most commands before AUTH.
const ErrNoAuth = Error("NOAUTH Authentication required.")

// Where a denied command came from, in the words of ACL LOG.
const (
	fromConnection  = "toplevel"
	fromTransaction = "multi"
	fromScript      = "lua"
)

// ACL returns the command as package acl knows it.
func (c *Command) ACL() *acl.Command { return c.acl }

// catalogue introduces the table's commands to package acl.
func (t *Table) catalogue() {
	t.catalog = acl.Catalog{}
	var parent *acl.Command
	for c := range t.All() {
		c.acl = &acl.Command{ID: c.id, Name: c.FullName, Flags: c.Flags, Categories: c.Categories, Keys: c.Keys}
		if t.catalog[c.FullName] = c.acl; c.FullName == c.Name {
			parent = c.acl
		} else {
			parent.Subcommands = append(parent.Subcommands, c.acl)
		}
	}
}

// authorize returns the reason why a restricted client may not send the request, if there is one.
func (c *Ctx) authorize(command *Command) error {
	denial := c.Client.user.Check(command.acl, c.args)
	if denial.Reason == acl.Allowed {
		return nil
	}
	from := fromConnection
	if c.Client.Has(InTransaction) {
		from = fromTransaction
	}
	c.Command = command // The log names it as the client's latest.
	return Error("NOPERM " + c.deny(denial, command, c.args, from))
}

// reauthorize is for a request that has waited, during which its client may have lost its rights.
func (c *Ctx) reauthorize(command *Command) error {
	switch {
	case c.Client.Has(Anonymous):
		return ErrNoAuth
	case c.Client.Has(Restricted):
		return c.authorize(command)
	}
	return nil
}

// authorizeCall is authorize for a command that EXEC or a script calls.
func (c *Ctx) authorizeCall(command *Command, args [][]byte) error {
	denial := c.Client.user.Check(command.acl, args)
	if denial.Reason == acl.Allowed {
		return nil
	}
	if c.Command.FullName != "exec" {
		return Error("ERR ACL failure in script: " + c.deny(denial, command, args, fromScript))
	}
	c.deny(denial, command, args, fromTransaction)
	return Error("NOPERM ACLs rules changed between the moment the transaction was accumulated and the EXEC call. " +
		"This command is no longer allowed for the following reason: no permission to " + [acl.Reasons]string{
		acl.DeniedCommand: "execute the command or subcommand",
		acl.DeniedKey:     "touch the specified keys",
		acl.DeniedChannel: "access one of the channels used as arguments",
	}[denial.Reason])
}

// deny records a denial, and returns what the client is told, which names no key or channel.
func (c *Ctx) deny(denial acl.Denial, command *Command, args [][]byte, from string) string {
	user := c.Client.user
	c.logDenial(denial.Reason, from, denial.Object(command.acl, args), []byte(user.Name))
	if denial.Reason == acl.DeniedCommand {
		return denial.Explain(user, command.acl, args)
	}
	return fmt.Sprintf("No permissions to access a %s", denial.Reason)
}

func (c *Ctx) logDenial(reason acl.Reason, from string, object, username []byte) {
	e := c.Engine
	e.Stats.Denied[reason]++
	cut := func(name []byte) string { return string(name[:min(len(name), acl.MaxLogged)]) }
	event := acl.Event{Reason: reason, Context: from, Object: cut(object), Username: cut(username)}
	e.denials.Add(event, c.ClientLine(c.Client), c.Now.Wall.UnixMilli(), e.Config().ACLLogMaxLen)
}

// Denials returns the log of what was denied.
func (c *Ctx) Denials() *acl.Log { return &c.Engine.denials }

// MayRun reports whether the client's user may make a request with a valid arity. It logs nothing.
func (c *Ctx) MayRun(command *Command, args [][]byte) bool {
	return !c.Client.Has(Restricted) || c.Client.user.Check(command.acl, args).Reason == acl.Allowed
}

// MayReadAnyKey reports whether the running command may read keys that its spec does not find.
func (c *Ctx) MayReadAnyKey() bool {
	return !c.Client.Has(Restricted) || c.Client.user.MayReadAnyKey(c.Command.acl, c.args)
}

// knownTo returns those of some keys whose names the client may be told.
func (c *Client) knownTo(keys []string) []string {
	if !c.Has(Restricted) {
		return keys
	}
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !c.user.MayKnowOf([]byte(key)) })
}
