package blooms

import (
	"fmt"

	"miniredisd/datatypes/bloom"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

func addCommands() []engine.Command {
	return []engine.Command{{
		Name: "bf.reserve", Since: "1.0.0",
		Syntax:  "key error_rate:double capacity:int [EXPANSION expansion:int] [NONSCALING]",
		Summary: "Creates an empty Bloom filter for a share of false positives and a number of items.",
		Arity:   -4, Flags: write, Keys: spec.Key(1, writes),
		Run: reserve,
	}, {
		Name: "bf.add", Syntax: "key item", Since: "1.0.0",
		Summary: "Adds an item to a Bloom filter, creating that if need be, and says whether the item was new.",
		Arity:   3, Flags: write, Keys: spec.Key(1, writes), Member: 2,
		Run: add,
	}, {
		Name: "bf.madd", Syntax: "key item [item ...]", Since: "1.0.0",
		Summary: "Is BF.ADD for several items.",
		Arity:   -3, Flags: write, Keys: spec.Key(1, writes), Member: 2,
		Run: addSeveral,
	}, {
		Name: "bf.insert", Since: "1.0.0",
		Syntax: "key [CAPACITY capacity:int] [ERROR error:double] [EXPANSION expansion:int] " +
			"[NOCREATE] [NONSCALING] ITEMS item [item ...]",
		Summary: "Is BF.MADD with the options of BF.RESERVE, which apply if there is no filter yet.",
		Arity:   -4, Flags: write, Keys: spec.Key(1, writes),
		Run: insert,
	}}
}

func defaultShape(c *engine.Ctx) bloom.Shape {
	d := &c.Engine.Config().Bloom
	return bloom.Shape{Capacity: int64(d.InitialSize), ErrorRate: d.ErrorRate, Expansion: int64(d.ExpansionFactor)}
}

func isRate(x float64) bool { return 0 < x && x < 1 }

func reserve(c *engine.Ctx) error {
	shape, err := parseReserve(c)
	if err != nil {
		return err
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeBloom)
	if err != nil {
		return err
	}
	if key.Exists() {
		return engine.Error("ERR item exists")
	}
	if err := bloom.Of(key.OrCreate()).Reserve(shape); err != nil {
		return err
	}
	key.Commit(engine.NoEvent)
	if c.Logging() && !shape.NonScaling { // The default expansion may change.
		c.Log("BF.RESERVE").Args(c.Args(1)[:3]...).Word("EXPANSION").Int(shape.Expansion)
	}
	return c.Reply.OK()
}

func parseReserve(c *engine.Ctx) (shape bloom.Shape, err error) {
	shape = defaultShape(c)
	var ok, expands bool
	if shape.ErrorRate, ok = number.ParseDouble(c.Arg(2)); !ok {
		return shape, engine.Error("ERR bad error rate")
	}
	if !isRate(shape.ErrorRate) {
		return shape, engine.Error("ERR error rate must be in the range (0.000000, 1.000000)")
	}
	shape.Capacity, err = parseBounded(c.Arg(3), "capacity", 1, bloom.MaxCapacity)
	for options := args.Options(c.Args(4)); err == nil && options.More(); {
		switch {
		case options.Flag("nonscaling"):
			shape.NonScaling = true
		case options.Keyword("expansion", 1):
			shape.Expansion, err = parseBounded(options.Next(), "expansion", 0, bloom.MaxExpansion)
			expands = shape.Expansion > 0
		case options.Flag("expansion"):
			err = engine.Error("ERR no expansion")
		default:
			err = args.ErrSyntax
		}
	}
	if err == nil && expands && shape.NonScaling {
		err = engine.Error("Nonscaling filters cannot expand")
	}
	return shape, err
}

func parseBounded(arg []byte, name string, least, most int64) (int64, error) {
	n, ok := number.ParseInt(arg)
	if !ok {
		return 0, engine.Error("ERR bad " + name)
	}
	if n < least || n > most {
		return 0, fmt.Errorf("ERR %s must be in the range [%d, %d]", name, least, most)
	}
	return n, nil
}

// An insertion is what BF.ADD, BF.MADD or BF.INSERT is to do.
type insertion struct {
	items    [][]byte
	shape    bloom.Shape
	noCreate bool
	inArray  bool // The reply is an array even for one item.
}

func add(c *engine.Ctx) error { return insertion{items: c.Args(2), shape: defaultShape(c)}.run(c) }

func addSeveral(c *engine.Ctx) error {
	return insertion{items: c.Args(2), shape: defaultShape(c), inArray: true}.run(c)
}

func insert(c *engine.Ctx) error {
	in := insertion{shape: defaultShape(c), inArray: true}
	options := args.Options(c.Args(2))
	for !options.Keyword("items", 1) {
		if err := in.takeOption(c, &options); err != nil {
			return err
		}
	}
	in.items = options
	return in.run(c)
}

func (in *insertion) takeOption(c *engine.Ctx, options *args.Options) (err error) {
	switch {
	case len(*options) < 2: // too few for ITEMS and an item
		return c.Command.ArityError()
	case options.Flag("nocreate"):
		in.noCreate = true
	case options.Flag("nonscaling"):
		in.shape.NonScaling = true
	case options.Flag("capacity"):
		if in.shape.Capacity, err = args.IntBetween(options.Next(), 1, bloom.MaxCapacity); err != nil {
			return engine.Error("Bad capacity")
		}
	case options.Flag("error"):
		if in.shape.ErrorRate, err = args.Double(options.Next()); err != nil || !isRate(in.shape.ErrorRate) {
			return engine.Error("Bad error rate")
		}
	case options.Flag("expansion"):
		if in.shape.Expansion, err = args.IntBetween(options.Next(), 0, bloom.MaxExpansion); err != nil {
			return engine.Error("Bad expansion")
		}
	default:
		return engine.Error("Unknown argument received")
	}
	return nil
}

func (in insertion) run(c *engine.Ctx) error {
	key, err := c.WriteCollection(c.Arg(1), object.TypeBloom)
	if err != nil {
		return err
	}
	changed := !key.Exists()
	if changed {
		if in.noCreate {
			return errNotFound
		}
		if err := bloom.Of(key.OrCreate()).Reserve(in.shape); err != nil {
			return err
		}
		if c.Logging() {
			in.logCreation(c)
		}
	}

	// An item that finds no room ends the reply, with its error as the last element.
	start, answered := c.Reply.Len(), 0
	for chain := bloom.Of(key.Value()); answered < len(in.items) && err == nil; answered++ {
		var added bool
		if added, err = chain.Add(in.items[answered]); err == nil {
			c.Reply.Bool(added)
		}
		changed = changed || added
	}
	if changed {
		key.Commit(engine.NoEvent)
	}
	if !in.inArray {
		return err
	}
	if err != nil {
		c.Reply.Fail(err)
	}
	c.Reply.Prepend(start, func() { c.Reply.Array(answered) })
	return nil
}

// logCreation gives a form with the whole shape of the new filter, since the defaults may change.
func (in insertion) logCreation(c *engine.Ctx) {
	form := c.Log("BF.INSERT").Args(c.Arg(1)).Word("CAPACITY").Int(in.shape.Capacity)
	form.Word("ERROR").Double(in.shape.ErrorRate).Word("EXPANSION").Int(in.shape.Expansion)
	if in.shape.NonScaling {
		form.Word("NONSCALING")
	}
	form.Word("ITEMS").Args(in.items...)
}
