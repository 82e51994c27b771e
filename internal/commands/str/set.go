package str

import (
	"slices"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

const expirySyntax = "EX seconds:int | PX milliseconds:int | EXAT unix-time-seconds:time | PXAT unix-time-milliseconds:time"

func setCommands() []engine.Command {
	const write = spec.Write | spec.DenyOOM
	return []engine.Command{{
		Name: "set", Syntax: "key value [NX | XX] [GET] [" + expirySyntax + " | KEEPTTL]", Since: "1.0.0",
		Summary: "Stores a string, replacing whatever the key held.",
		Arity:   -3, Flags: write, Keys: spec.Key(1, spec.RW|spec.Access|spec.Update).Narrowing(setKeyFlags),
		Run: set,
	}, {
		Name: "setex", Syntax: "key seconds:int value", Since: "2.0.0",
		Summary: "Is SET with the EX option.",
		Arity:   4, Flags: write, Keys: spec.Key(1, spec.OW|spec.Update),
		Run: setEx(args.EX),
	}, {
		Name: "psetex", Syntax: "key milliseconds:int value", Since: "2.6.0",
		Summary: "Is SET with the PX option.",
		Arity:   4, Flags: write, Keys: spec.Key(1, spec.OW|spec.Update),
		Run: setEx(args.PX),
	}, {
		Name: "getset", Syntax: "key value", Since: "1.0.0",
		Summary: "Is SET with the GET option.",
		Arity:   3, Flags: write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Access|spec.Update),
		Run: getSet,
	}, {
		Name: "setnx", Syntax: "key value", Since: "1.0.0",
		Summary: "Stores a string unless the key exists.",
		Arity:   3, Flags: write | spec.Fast, Keys: spec.Key(1, spec.OW|spec.Insert),
		Run: msetNX,
	}, {
		Name: "mset", Syntax: "key value [key value ...]", Since: "1.0.1",
		Summary: "Stores several strings at once.",
		Arity:   -3, Flags: write, Keys: spec.KeyRange(1, -1, 2, spec.OW|spec.Update),
		Tips: "request_policy:multi_shard response_policy:all_succeeded",
		Run:  mset,
	}, {
		Name: "msetnx", Syntax: "key value [key value ...]", Since: "1.0.1",
		Summary: "Stores several strings, or none if any of the keys exists.",
		Arity:   -3, Flags: write, Keys: spec.KeyRange(1, -1, 2, spec.OW|spec.Insert),
		Run: msetNX,
	}}
}

func setKeyFlags(arguments [][]byte) spec.KeyFlags {
	if slices.ContainsFunc(arguments[3:], func(arg []byte) bool { return engine.Is(arg, "get") }) {
		return spec.RW | spec.Access | spec.Update
	}
	return spec.OW | spec.Update
}

type setOptions struct {
	ifAbsent, ifPresent, get, keepTTL bool
	expiry                            args.Expiry
}

func set(c *engine.Ctx) error {
	var o setOptions
	for options := args.Options(c.Args(3)); options.More(); {
		switch {
		case !o.keepTTL && o.expiry.Take(&options):
		case !o.ifPresent && options.Flag("nx"):
			o.ifAbsent = true
		case !o.ifAbsent && options.Flag("xx"):
			o.ifPresent = true
		case options.Flag("get"):
			o.get = true
		case !o.expiry.Given() && options.Flag("keepttl"):
			o.keepTTL = true
		default:
			return args.ErrSyntax
		}
	}
	return o.set(c, c.Arg(2))
}

func setEx(unit args.TimeUnit) engine.Handler {
	return func(c *engine.Ctx) error {
		o := setOptions{expiry: args.Expiry{Unit: unit, Amount: c.Arg(2)}}
		return o.set(c, c.Arg(3))
	}
}

func getSet(c *engine.Ctx) error {
	o := setOptions{get: true}
	return o.set(c, c.Arg(2))
}

func (o *setOptions) set(c *engine.Ctx, value []byte) (err error) {
	deadline := int64(object.NoDeadline)
	if o.expiry.Given() {
		if deadline, err = o.expiry.Deadline(c); err != nil {
			return err
		}
	}

	key := c.Write(c.Arg(1))
	refused := o.ifAbsent && key.Exists() || o.ifPresent && !key.Exists()
	switch {
	case o.get:
		err = replyWithOld(c, key)
	case refused:
		c.Reply.Null()
	default:
		c.Reply.OK()
	}
	if err != nil || refused {
		return err
	}

	if o.keepTTL {
		key.UpdateString(object.Compact(value), "set")
	} else {
		key.SetString(object.Compact(value), deadline, "set")
	}
	if o.expiry.Given() || o.get {
		key.LogString()
	}
	return nil
}

func mset(c *engine.Ctx) error {
	if c.Argc()%2 == 0 {
		return c.Command.ArityError()
	}
	setPairs(c)
	return c.Reply.OK()
}

func msetNX(c *engine.Ctx) error {
	if c.Argc()%2 == 0 {
		return c.Command.ArityError()
	}
	for i := 1; i < c.Argc(); i += 2 {
		if c.Write(c.Arg(i)).Exists() {
			return c.Reply.Flag(false)
		}
		c.CloseKeys()
	}
	setPairs(c)
	return c.Reply.Flag(true)
}

func setPairs(c *engine.Ctx) {
	for i := 1; i < c.Argc(); i += 2 {
		c.Write(c.Arg(i)).SetString(object.Compact(c.Arg(i+1)), object.NoDeadline, "set")
		c.CloseKeys()
	}
}
