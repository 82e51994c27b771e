package streams

import (
	"miniredisd/datatypes/stream"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/help"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

const errKeyRequired = engine.Error("ERR The XGROUP subcommand requires the key to exist. " +
	"Note that for CREATE you may want to use the MKSTREAM option to create an empty stream automatically.")

func groupCommands() []engine.Command {
	const position, entriesRead = `key group <id | "$">`, " [ENTRIESREAD entries-read:int]"
	return []engine.Command{{
		Name: "xgroup", Since: "5.0.0", Summary: "Manages a stream's consumer groups.", Arity: -2,
		Subcommands: []engine.Command{{
			Name: "create", Syntax: position + " [MKSTREAM]" + entriesRead, Since: "5.0.0",
			Summary: "Makes a group that will read the entries after an ID.",
			Arity:   -5, Flags: spec.Write | spec.DenyOOM, Keys: spec.Key(2, spec.RW|spec.Insert),
			Run: createGroup,
		}, {
			Name: "setid", Syntax: position + entriesRead, Since: "5.0.0",
			Summary: "Moves a group, so that it will read the entries after an ID.",
			Arity:   -5, Flags: spec.Write, Keys: spec.Key(2, spec.RW|spec.Update),
			Run: moveGroup,
		}, {
			Name: "destroy", Syntax: "key group", Since: "5.0.0",
			Summary: "Removes a group, with its consumers and pending entries.",
			Arity:   4, Flags: spec.Write, Keys: spec.Key(2, spec.RW|spec.Delete),
			Run: destroyGroup,
		}, {
			Name: "createconsumer", Syntax: "key group consumer", Since: "6.2.0",
			Summary: "Adds a consumer to a group.",
			Arity:   5, Flags: spec.Write | spec.DenyOOM, Keys: spec.Key(2, spec.RW|spec.Insert),
			Run: createConsumer,
		}, {
			Name: "delconsumer", Syntax: "key group consumer", Since: "5.0.0",
			Summary: "Removes a consumer, and counts the pending entries that go with it.",
			Arity:   5, Flags: spec.Write, Keys: spec.Key(2, spec.RW|spec.Delete),
			Run: deleteConsumer,
		}, help.Subcommand("5.0.0")},
	}}
}

// groupOptions are those of XGROUP CREATE and SETID.
type groupOptions struct {
	makeStream bool
	read       int64
	// A group that was given a false count can read past the number of entries ever added. Only
	// a replay may put it there.
	replayed bool
}

func parseGroupOptions(c *engine.Ctx, creating bool) (o groupOptions, err error) {
	o.read, o.replayed = stream.Unknown, c.Replaying()
	for options := args.Options(c.Args(5)); options.More() && err == nil; {
		switch {
		case creating && options.Flag("mkstream"):
			o.makeStream = true
		case options.Keyword("entriesread", 1):
			if o.read, err = args.Int(options.Next()); o.read < stream.Unknown {
				err = engine.Error("ERR value for ENTRIESREAD must be positive or -1")
			}
		default:
			err = help.Misuse(c)
		}
	}
	return o, err
}

// position returns the place in a stream that an ID, or `$`, and the options stand for.
func (o groupOptions) position(s stream.Stream, arg []byte, parse func([]byte, uint64) (stream.ID, error)) (stream.Position, error) {
	history := s.History()
	at := stream.Position{LastID: history.LastID, Read: o.read}
	if at.Read != stream.Unknown && !o.replayed {
		at.Read = int64(min(uint64(at.Read), history.Added))
	}
	var err error
	if string(arg) != "$" {
		at.LastID, err = parse(arg, 0)
	}
	return at, err
}

// managedKey opens the key of an XGROUP subcommand, which must exist.
func managedKey(c *engine.Ctx) (*engine.Key, error) {
	key, err := c.WriteCollection(c.Arg(2), object.TypeStream)
	if !key.Exists() {
		return key, errKeyRequired
	}
	return key, err
}

// managedGroup is managedKey for a subcommand whose group must exist too.
func managedGroup(c *engine.Ctx) (key *engine.Key, g stream.Group, err error) {
	if key, err = managedKey(c); err != nil {
		return nil, g, err
	}
	g, found := groupIn(key, c.Arg(3))
	if !found {
		return nil, g, errNoGroup(c.Arg(2), c.Arg(3))
	}
	return key, g, nil
}

func createGroup(c *engine.Ctx) error {
	options, err := parseGroupOptions(c, true)
	if err != nil {
		return err
	}
	key, err := managedKey(c)
	if err != nil && (key.Exists() || !options.makeStream) {
		return err
	}
	if c.Argc() > 8 { // An option is repeated.
		return help.Misuse(c)
	}
	s := stream.Of(key.OrCreate())
	at, err := options.position(s, c.Arg(4), parseIDWith)
	if err != nil {
		return err
	}
	if _, found := s.Group(c.Arg(3)); found {
		return engine.Error("BUSYGROUP Consumer Group name already exists")
	}
	g := s.AddGroup(c.Arg(3), at)
	key.Commit("xgroup-create")
	groupLog{c, key.Name(), g}.creation()
	return c.Reply.OK()
}

func moveGroup(c *engine.Ctx) error {
	options, err := parseGroupOptions(c, false)
	if err != nil {
		return err
	}
	key, g, err := managedGroup(c)
	if err != nil {
		return err
	}
	if c.Argc() > 7 { // The option is repeated.
		return help.Misuse(c)
	}
	at, err := options.position(g.Stream(), c.Arg(4), parseIDOrExtreme)
	if err != nil {
		return err
	}
	g.SetPosition(at)
	key.Commit("xgroup-setid")
	groupLog{c, key.Name(), g}.position()
	return c.Reply.OK()
}

func destroyGroup(c *engine.Ctx) error {
	key, err := managedKey(c)
	if err != nil {
		return err
	}
	g, found := groupIn(key, c.Arg(3))
	if found {
		g.Delete()
		key.Commit("xgroup-destroy")
	}
	return c.Reply.Flag(found)
}

func createConsumer(c *engine.Ctx) error {
	key, g, err := managedGroup(c)
	if err != nil {
		return err
	}
	_, found := g.Consumer(c.Arg(4))
	if !found {
		attend(c, key, g, c.Arg(4))
	}
	return c.Reply.Flag(!found)
}

func deleteConsumer(c *engine.Ctx) error {
	key, g, err := managedGroup(c)
	if err != nil {
		return err
	}
	consumer, found := g.Consumer(c.Arg(4))
	if !found {
		return c.Reply.Int(0)
	}
	held := consumer.PendingCount()
	consumer.Delete()
	key.Commit("xgroup-delconsumer")
	return c.Reply.Int(held)
}
