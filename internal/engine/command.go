package engine

import (
	"miniredisd/internal/acl"
	"miniredisd/internal/spec"
)

// A Handler carries out a command. It writes one reply, or returns an error whose text is the
// reply. It makes every check before its first change, so that an error leaves the data alone.
type Handler func(c *Ctx) error

// A Command is a handler and its spec. The spec is the only source for dispatch, prefetching,
// COMMAND, HELP and the command reference.
type Command struct {
	Name    string // in lower case
	Syntax  string // the arguments, in the notation of package syntax
	Summary string
	Since   string // the version of Redis that introduced it

	// Arity is the number of arguments, counting the name. If negative it is the least number.
	Arity int
	Flags spec.Flags
	Keys  spec.Keys
	// Member is the index of the argument that is usually looked for inside the keys, if any. It
	// is only a hint for prefetching.
	Member int
	// Tidies says that it may change a key although it only reads, as when it drops expired fields.
	Tidies bool
	// Unqueued says that it runs at once even after MULTI.
	Unqueued bool
	// MoreFlags, if not nil, gives flags that depend on the request, such as those of EXEC's queue
	// or of a script. The gate judges by them too.
	MoreFlags func(c *Ctx) spec.Flags
	// Secrets, if not nil, says whether the ith argument must be kept from MONITOR, SLOWLOG and logs.
	// Redacted applies it.
	Secrets func(args [][]byte, i int) bool
	// Categories lists those that follow from neither the flags nor the family.
	Categories spec.Categories
	// Tips are Redis's hints to cluster clients and proxies, separated by spaces.
	Tips string

	// A command has a handler or subcommands, or both if it may be called without arguments.
	Run         Handler
	Subcommands []Command

	// The table fills in the rest.
	FullName string // "client|id" for a subcommand
	Group    string
	id       int    // its place in Table.All
	calledAs string // its name, unless rename-command has given it another
	acl      *acl.Command
	byName   index // of the subcommands
	plain    bool  // neither a subcommand nor the parent of any
}

// A Family is the commands on one subject.
type Family struct {
	Group      string // the name that COMMAND DOCS files them under
	Categories spec.Categories
	Commands   []Command
}

// Accepts reports whether a call may have n arguments, counting the name.
func (c *Command) Accepts(n int) bool { return n == c.Arity || c.Arity < 0 && n >= -c.Arity }

// Subcommand returns the subcommand with a name, in any case, or nil.
func (c *Command) Subcommand(name []byte) *Command { return c.byName.find(name) }
