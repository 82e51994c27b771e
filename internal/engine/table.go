package engine

import (
	"bytes"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"miniredisd/internal/acl"
	"miniredisd/internal/spec"
)

// A Table is a set of commands. It never changes, so any number of engines can share one.
type Table struct {
	commands []Command
	byName   index
	size     int // counting subcommands
	catalog  acl.Catalog
	original *Table // nil unless commands have been renamed
}

// NewTable returns a table of the families' commands.
func NewTable(families ...Family) *Table {
	t := new(Table)
	for _, family := range families {
		for _, command := range family.Commands {
			command.complete(family, "")
			t.commands = append(t.commands, command)
		}
	}
	t.byName = sortAndIndex(t.commands)
	for command := range t.All() {
		command.id = t.size
		t.size++
	}
	t.catalogue()
	return t
}

func (c *Command) complete(family Family, prefix string) {
	c.FullName, c.calledAs, c.Group = prefix+c.Name, c.Name, family.Group
	c.plain = prefix == "" && c.Subcommands == nil
	if slices.ContainsFunc(c.Keys, func(run spec.KeyRun) bool { return run.Movable() }) {
		c.Flags |= spec.MovableKeys
	}
	c.Categories |= c.Flags.Categories()
	if c.Run != nil {
		c.Categories |= family.Categories
	}
	if c.Categories&spec.CatScripting != 0 {
		c.Categories &^= spec.CatRead // Whoever may only read keys may not run code.
	}
	if c.Subcommands != nil {
		for i := range c.Subcommands {
			c.Subcommands[i].complete(family, c.Name+"|")
		}
		c.byName = sortAndIndex(c.Subcommands)
	}
}

// Commands returns the commands in alphabetical order.
func (t *Table) Commands() []Command { return t.commands }

// All yields each command followed by its subcommands.
func (t *Table) All() iter.Seq[*Command] {
	return func(yield func(*Command) bool) {
		for i := range t.commands {
			command := &t.commands[i]
			if !yield(command) {
				return
			}
			for j := range command.Subcommands {
				if !yield(&command.Subcommands[j]) {
					return
				}
			}
		}
	}
}

// Find returns the command with a name, in any case, or nil.
func (t *Table) Find(name []byte) *Command { return t.byName.find(name) }

// FindFull is Find for a name such as get, config or config|set.
func (t *Table) FindFull(fullName []byte) *Command {
	name, subname, isSubcommand := bytes.Cut(fullName, []byte("|"))
	command := t.Find(name)
	if command != nil && isSubcommand {
		return command.Subcommand(subname)
	}
	return command
}

// Resolve returns the command or subcommand that a request calls, or nil.
func (t *Table) Resolve(args [][]byte) *Command {
	command := t.byName.find(args[0])
	if command != nil && command.Subcommands != nil && len(args) > 1 {
		return command.byName.find(args[1])
	}
	return command
}

// match returns the command that can run a request, or nil. A pipeline tends to repeat itself,
// so it tries the command of the request before first.
func (t *Table) match(args [][]byte, previous *Command) *Command {
	if len(args) == 0 {
		return nil
	}
	command := previous
	if command == nil || !command.plain || !Is(args[0], command.calledAs) {
		command = t.Resolve(args)
	}
	if command == nil || !command.Accepts(len(args)) {
		return nil
	}
	return command
}

// An index finds commands by name in any case. A Go map would need the name copied into lower
// case first, and would take a fifth of the time that a whole GET is allowed.
//
// It is an open-addressed hash table whose length is a power of two, and which is mostly empty.
type index []*Command

func sortAndIndex(commands []Command) index {
	slices.SortFunc(commands, func(a, b Command) int { return strings.Compare(a.Name, b.Name) })
	x := make(index, 8<<bits.Len(uint(len(commands))))
	for i := range commands {
		slot := x.slot([]byte(commands[i].calledAs))
		if *slot != nil {
			panic("engine: two commands are named " + commands[i].FullName)
		}
		*slot = &commands[i]
	}
	return x
}

// longestName leaves room for the random names that rename-command is given.
const longestName = 256

func (x index) find(name []byte) *Command {
	if len(x) == 0 || len(name) > longestName {
		return nil
	}
	return *x.slot(name)
}

// slot returns the slot that holds a name, or the empty one where it would go.
func (x index) slot(name []byte) **Command {
	hash := uint(0)
	for _, b := range name {
		hash = hash*33 + uint(b|caseBit)
	}
	for ; ; hash++ {
		if slot := &x[hash&uint(len(x)-1)]; *slot == nil || Is(name, (*slot).calledAs) {
			return slot
		}
	}
}

// caseBit is the one bit in which an ASCII letter differs from its capital.
const caseBit = 'a' ^ 'A'

// Is reports whether an argument is a keyword, given in lower case, in any mix of cases. Unlike
// bytes.EqualFold it folds only ASCII, so the Kelvin sign is not a K.
func Is(arg []byte, keyword string) bool {
	if len(arg) != len(keyword) {
		return false
	}
	for i, b := range arg {
		if b-'A' <= 'Z'-'A' {
			b |= caseBit
		}
		if b != keyword[i] {
			return false
		}
	}
	return true
}
