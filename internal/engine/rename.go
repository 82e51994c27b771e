package engine

import (
	"fmt"
	"slices"
	"strings"

	"miniredisd/internal/acl"
	"miniredisd/internal/config"
)

// The setting rename-command changes only what clients and scripts call a command. Access rules,
// statistics and the journal keep to its true name, so the files load under any other settings.

// renamed returns a table in which some commands are called by other names, or by none.
func (t *Table) renamed(renames []config.Rename) (*Table, error) {
	if len(renames) == 0 {
		return t, nil
	}
	next := &Table{commands: slices.Clone(t.commands), size: t.size, catalog: t.catalog, original: t}
	find := func(name string) int {
		return slices.IndexFunc(next.commands, func(c Command) bool { return Is([]byte(name), c.calledAs) })
	}
	for _, r := range renames {
		switch i := find(r.From); { // No error shows the new name, which is often a secret.
		case i < 0 && acl.Absent(r.From):
		case i < 0:
			return nil, fmt.Errorf("rename-command %q: no such command", r.From)
		case r.To == "":
			next.commands = slices.Delete(next.commands, i, i+1)
		case len(r.To) > longestName:
			return nil, fmt.Errorf("rename-command %q: the new name is longer than %d bytes", r.From, longestName)
		case find(r.To) >= 0 && find(r.To) != i:
			return nil, fmt.Errorf("rename-command %q: another command has the new name", r.From)
		default:
			next.commands[i].calledAs = acl.Lower(r.To)
		}
	}
	next.byName = sortAndIndex(next.commands)
	return next, nil
}

// Original returns the table in which every command has its true name.
func (t *Table) Original() *Table {
	if t.original != nil {
		return t.original
	}
	return t
}

// matchRecorded is match for a journal, in which Redis would have written the new name.
func (t *Table) matchRecorded(args [][]byte, previous *Command) *Command {
	if command := t.Original().match(args, previous); command != nil {
		return command
	}
	return t.match(args, nil)
}

// trueArgs returns the request with its command's true name.
func (c *Ctx) trueArgs() [][]byte {
	if c.Engine.Commands.original == nil {
		return c.args
	}
	name, _, _ := strings.Cut(c.Command.FullName, "|")
	if Is(c.args[0], name) {
		return c.args
	}
	return append([][]byte{[]byte(strings.ToUpper(name))}, c.args[1:]...)
}
