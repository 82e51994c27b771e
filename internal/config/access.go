package config

import (
	"errors"
	"math"
	"slices"
	"strings"
)

// Security says who may connect, and what they may do.
type Security struct {
	RequirePass            string
	Users                  [][]string // each is a name and then rules
	ACLFile                string
	ACLLogMaxLen           int
	ACLPubSubDefault       Channels
	Renames                []Rename // in order
	ProtectedMode          bool
	EnableProtectedConfigs Permission
}

// Channels are those that a new user starts with.
type Channels string

// The choices.
const (
	AllChannels Channels = "allchannels"
	NoChannels  Channels = "resetchannels"
)

// A Rename gives a command another name or, if that is empty, takes it away from clients.
type Rename struct{ From, To string }

// Allows reports whether the permission covers a client.
func (p Permission) Allows(local bool) bool { return p == Anyone || p == LocalOnly && local }

func (s *Security) settings() table {
	return table{{
		Name: "requirepass", Secret: true,
		Doc:   "The password of the default user; with none, clients need not log in.",
		value: text(&s.RequirePass),
	}, {
		Name: "aclfile", Access: Immutable,
		Doc:   "The file, relative to dir, that users are read from at the start and by ACL LOAD, and that ACL SAVE writes.",
		value: text(&s.ACLFile),
	}, {
		Name: "user", Access: Directive, Secret: true,
		Doc:   "A user's name and then its rules, as in ACL SETUSER; repeat it for each user.",
		value: value{parseWords: s.addUser},
	}, {
		Name: "rename-command", Access: Directive, Secret: true,
		Doc:   "A command and the name that clients must call it by, or \"\" to take it away; repeat it for each command.",
		value: value{parseWords: s.addRename},
	}, {
		Name: "acllog-max-len", Default: "128",
		Doc:   "How many entries ACL LOG keeps.",
		value: integer(&s.ACLLogMaxLen, 0, math.MaxInt64),
	}, {
		Name: "acl-pubsub-default", Default: string(NoChannels),
		Doc:   "Whether a new user starts with every channel (allchannels) or with none (resetchannels).",
		value: choice(&s.ACLPubSubDefault, AllChannels, NoChannels),
	}, {
		Name: "protected-mode", Default: "yes",
		Doc:   "Whether other machines are refused for as long as the default user needs no password.",
		value: boolean(&s.ProtectedMode),
	}, {
		Name: "enable-protected-configs", Default: "no", Access: Immutable,
		Doc:   "Who may change dir and dbfilename with CONFIG SET: no one, anyone (yes), or clients on this machine (local).",
		value: choice(&s.EnableProtectedConfigs, Nobody, Anyone, LocalOnly),
	}}
}

func (s *Security) addUser(words []string) error {
	if len(words) == 0 {
		return errors.New("needs a name")
	}
	s.Users = append(slices.Clip(s.Users), slices.Clone(words))
	return nil
}

func (s *Security) addRename(words []string) error {
	if len(words) != 2 {
		return errors.New(`needs a command and its new name, or ""`)
	}
	s.Renames = append(slices.Clip(s.Renames), Rename{words[0], words[1]})
	return nil
}

func text(field *string) value {
	return value{
		parse: func(word string) error {
			*field = word
			return nil
		},
		format: func() string { return *field },
	}
}

// isSecret reports whether a name is that of a setting whose value must not be shown. A name that
// is unknown may be one misspelled, or one of Redis's, so it counts too.
func isSecret(name string) bool {
	s := table(Settings()).find(name)
	return s == nil || s.Secret
}

// SetHides reports whether the ith argument of a CONFIG SET request must not be shown. Besides the
// values of secrets, that is any word that stands where a name should and is none: after a slip,
// such as leaving out the quotes, it may be part of a password.
func SetHides(args [][]byte, i int) bool {
	if i%2 == 1 {
		return i > 1 && isSecret(string(args[i-1]))
	}
	name := strings.ToLower(string(args[i]))
	return i > 0 && table(Settings()).find(name) == nil && !slices.Contains(foreignNames(), name)
}
