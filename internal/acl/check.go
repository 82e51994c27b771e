package acl

import (
	"fmt"
	"slices"

	"miniredisd/internal/spec"
)

// A Reason is the kind of thing that was denied.
type Reason uint8

// The reasons. Of the first three, a later one means that a selector came closer to allowing.
const (
	Allowed Reason = iota
	DeniedCommand
	DeniedKey
	DeniedChannel
	DeniedLogin
	Reasons
)

// String returns the reason's name in ACL LOG.
func (r Reason) String() string { return [Reasons]string{"", "command", "key", "channel", "auth"}[r] }

// A Denial says why a request may not run. The zero Denial allows it.
type Denial struct {
	Reason Reason
	Arg    int // the index of the key or channel
}

// Object returns the command, key or channel that was denied.
func (d Denial) Object(command *Command, args [][]byte) []byte {
	if d.Reason == DeniedCommand {
		return []byte(command.Name)
	}
	return args[d.Arg]
}

// Explain says in full what a user was denied.
func (d Denial) Explain(u *User, command *Command, args [][]byte) string {
	verb := "access"
	if d.Reason == DeniedCommand {
		verb = "run"
	}
	return fmt.Sprintf("User %s has no permissions to %s the '%s' %s", u.Name, verb, d.Object(command, args), d.Reason)
}

// Unrestricted reports whether the user may do everything, and so need not be checked.
func (u *User) Unrestricted() bool {
	root := &u.selectors[0]
	return root.keys.all && root.channels.all && !slices.Contains(root.commands.allowed, false)
}

// Check judges a request with a valid arity. If no selector allows it, the denial is that of the
// one that came closest.
func (u *User) Check(command *Command, args [][]byte) (closest Denial) {
	for i := range u.selectors {
		d := u.selectors[i].check(command, args)
		if d.Reason == Allowed {
			return d
		}
		if d.Reason > closest.Reason || d.Reason == closest.Reason && d.Arg > closest.Arg {
			closest = d
		}
	}
	return closest
}

func (s *selector) check(command *Command, args [][]byte) Denial {
	if command.Flags&spec.NoAuth == 0 && !s.commands.allow(command, args) {
		return Denial{Reason: DeniedCommand}
	}
	for i := 0; i < len(command.Keys) && !s.keys.all; i++ {
		run := &command.Keys[i]
		if run.Flags&spec.NotKey != 0 {
			continue
		}
		needed := rightsFor(run.FlagsFor(args))
		for at, last := run.Locate(args); at <= last; at += run.Step {
			if !s.keys.allow(args[at], needed) {
				return Denial{DeniedKey, at}
			}
		}
	}
	if command.Flags&spec.PubSub != 0 {
		names, arePatterns := channelsOf(command, args)
		for i, name := range names {
			if !s.allowsChannel(name, arePatterns) {
				return Denial{DeniedChannel, 1 + i}
			}
		}
	}
	return Denial{}
}

// channelsOf returns those that a request needs, which start at its first argument. Anyone may
// leave a channel.
func channelsOf(command *Command, args [][]byte) (names [][]byte, arePatterns bool) {
	switch command.Name {
	case "publish", "spublish":
		return args[1:2], false
	case "subscribe", "ssubscribe", "psubscribe":
		return args[1:], command.Name == "psubscribe"
	}
	return nil, false
}

func (s *selector) allowsChannel(name []byte, isPattern bool) bool {
	if isPattern {
		return s.channels.include(name, mayDoBoth)
	}
	return s.channels.allow(name, mayDoBoth)
}

// MayHear reports whether the user may keep a subscription.
func (u *User) MayHear(name []byte, isPattern bool) bool {
	return slices.ContainsFunc(u.selectors, func(s selector) bool { return s.allowsChannel(name, isPattern) })
}

// MayKnowOf reports whether the user has any right to a key, and so may be told its name.
func (u *User) MayKnowOf(key []byte) bool {
	return slices.ContainsFunc(u.selectors, func(s selector) bool { return s.keys.allow(key, 0) })
}

// MayReadAnyKey reports whether a request may go on to read keys that its arguments do not name.
func (u *User) MayReadAnyKey(command *Command, args [][]byte) bool {
	return slices.ContainsFunc(u.selectors, func(s selector) bool {
		return s.keys.include([]byte("*"), mayRead) && s.check(command, args).Reason == Allowed
	})
}
