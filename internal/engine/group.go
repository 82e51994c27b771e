package engine

// A group is records that a reader of the journal must take all of or none: those of a script, of a
// transaction, or of a call with several forms. They stand between MULTI and EXEC. The first is held
// back until a second comes, since one alone needs neither.
type group struct {
	depth  int // groups inside a group are part of it
	opened bool
	held   Forms
	heldDB int
	lastDB int
	word   Forms

	unrecorded bool // during CallUnrecorded
}

// only returns a command that has no arguments.
func (g *group) only(name string) [][]byte {
	g.word.clear()
	return g.word.begin(name).args
}

func (c *Ctx) beginGroup() { c.group.depth++ }

func (c *Ctx) endGroup() {
	if c.group.depth--; c.group.depth == 0 {
		c.CloseGroup()
	}
}

// CloseGroup hands the journal what a running transaction has done so far, as if it ended here. It
// must come before a command inside one moves the journal to another file or reads it back.
func (c *Ctx) CloseGroup() {
	g := &c.group
	switch {
	case c.Engine.halted: // A script was cut short, and must not be replayed in part.
	case g.opened:
		c.write(g.lastDB, g.only("EXEC"))
	case len(g.held.args) > 0:
		c.write(g.heldDB, g.held.args)
	}
	g.opened = false
	g.held.clear()
}

func (c *Ctx) record(db int, args [][]byte) {
	g := &c.group
	switch {
	case g.depth == 0 || g.opened:
	case len(g.held.args) == 0:
		g.held.add(args)
		g.heldDB = db
		return
	default:
		g.opened = true
		c.write(g.heldDB, g.only("MULTI"))
		c.write(g.heldDB, g.held.args)
	}
	g.lastDB = db
	c.write(db, args)
}
