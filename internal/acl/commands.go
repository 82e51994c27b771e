package acl

import (
	"maps"
	"slices"
	"strings"
)

// A commandSet is the commands that a selector allows.
type commandSet struct {
	allowed   []bool           // by ID
	firstArgs map[int][]string // by ID, in lower case: with these, a command is allowed after all

	// How the set came about, which ACL LIST shows: all or none, and then the rules that still count.
	fromAll bool
	rules   []string
}

func newCommandSet(catalog Catalog, all bool) commandSet {
	return commandSet{allowed: slices.Repeat([]bool{all}, len(catalog)), firstArgs: map[int][]string{}, fromAll: all}
}

func (s *commandSet) clone() commandSet {
	return commandSet{slices.Clone(s.allowed), maps.Clone(s.firstArgs), s.fromAll, slices.Clone(s.rules)}
}

// apply takes a rule in lower case that starts with + or -.
func (s *commandSet) apply(catalog Catalog, rule string) error {
	allow, name := rule[0] == '+', rule[1:]
	switch category, isCategory := strings.CutPrefix(name, "@"); {
	case name == "@all":
		*s = newCommandSet(catalog, allow)
		return nil
	case isCategory:
		members, prefix := Category(category), modulePrefix(category)
		if members == 0 && prefix == "" {
			return errUnknownName
		}
		for _, command := range catalog {
			if command.Categories&members != 0 || prefix != "" && strings.HasPrefix(command.Name, prefix) {
				s.set(command, allow)
			}
		}
	case catalog[name] != nil:
		s.set(catalog[name], allow)
	case Absent(name):
	case allow:
		if err := s.allowFirstArg(catalog, name); err != nil {
			return err
		}
	default:
		return errUnknownName
	}
	s.rules = append(slices.DeleteFunc(s.rules, func(old string) bool {
		return old[1:] == name || strings.HasPrefix(old[1:], name+"|")
	}), rule)
	return nil
}

func (s *commandSet) set(command *Command, allow bool) {
	s.allowed[command.ID] = allow
	delete(s.firstArgs, command.ID)
	for _, sub := range command.Subcommands {
		s.set(sub, allow)
	}
}

// allowFirstArg takes a name such as select|0.
func (s *commandSet) allowFirstArg(catalog Catalog, name string) error {
	bar := strings.LastIndexByte(name, '|')
	if bar < 0 {
		return errUnknownName
	}
	command, arg := catalog[name[:bar]], name[bar+1:]
	switch {
	case command == nil:
		return errUnknownName
	case strings.Contains(command.Name, "|"):
		return errFirstArgOfSubcommand
	case arg == "" || !fitsInWord(arg):
		return errSyntax
	case command.Subcommands != nil:
		return errUnknownName
	}
	if args := s.firstArgs[command.ID]; !slices.Contains(args, arg) {
		s.firstArgs[command.ID] = append(slices.Clip(args), arg) // A clone shares the old list.
	}
	return nil
}

func (s *commandSet) allow(command *Command, args [][]byte) bool {
	return s.allowed[command.ID] || len(args) > 1 && slices.ContainsFunc(s.firstArgs[command.ID], func(first string) bool {
		return len(first) == len(args[1]) && first == Lower(string(args[1]))
	})
}

func (s *commandSet) describe() string {
	start := "-@all"
	if s.fromAll {
		start = "+@all"
	}
	return strings.Join(append([]string{start}, s.rules...), " ")
}
