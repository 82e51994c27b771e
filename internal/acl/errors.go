package acl

import (
	"errors"
	"fmt"
	"strings"
)

// A cause is why a rule is wrong, in the words that Redis's clients know.
type cause string

func (c cause) Error() string { return string(c) }

const (
	errSyntax               = cause("Syntax error")
	errUnknownName          = cause("Unknown command or category name in ACL")
	errFirstArgOfSubcommand = cause("Allowing first-arg of a subcommand is not supported")
	errNoSuchPassword       = cause("The password you are trying to remove from the user does not exist")
	errBadHash              = cause("The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters")
	errUnmatched            = cause("Unmatched parenthesis in acl selector")
	errBadName              = cause("Usernames can't contain spaces or null characters")
	errNoName               = cause("Usernames can't be empty")

	errAfterAllKeys = cause("Adding a pattern after the * pattern (or the 'allkeys' flag) is not valid and does not have any effect. " +
		"Try 'resetkeys' to start with an empty list of patterns")
	errAfterAllChannels = cause("Adding a pattern after the * pattern (or the 'allchannels' flag) is not valid and does not have any effect. " +
		"Try 'resetchannels' to start with an empty list of channels")
)

// A RuleError is a rule that cannot be applied.
type RuleError struct {
	rule  string
	index int // of its last word
	cause error
}

func (e *RuleError) Error() string {
	if errors.Is(e.cause, errUnmatched) {
		return fmt.Sprintf("%s starting at '%s'.", e.cause, e.shown())
	}
	return fmt.Sprintf("Error in ACL SETUSER modifier '%s': %s", e.shown(), e.cause)
}

// shown returns the rule up to a zero byte, as Redis does, or to anything in it that may be a password.
func (e *RuleError) shown() string {
	rule, _, _ := strings.Cut(e.rule, "\x00")
	for i := range len(rule) {
		if isAboutPassword(rule[i:i+1]) && (i == 0 || strings.ContainsAny(rule[i-1:i], spaces+"(")) {
			return rule[:i+1] + "..."
		}
	}
	return rule
}
