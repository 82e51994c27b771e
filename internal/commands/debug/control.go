package debug

import (
	"math"
	"strconv"
	"time"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/object"
)

func controls() []action {
	return []action{{
		Name: "sleep", Syntax: "seconds:double", Arity: 3,
		Summary: "Stops the whole server for a while.",
		Run:     sleep,
	}, {
		Name: "panic", Arity: 2,
		Summary: "Fails as a bug would: the server logs it, and stops without saving.",
		Run:     func(*engine.Ctx) error { panic("DEBUG PANIC was called") },
	}, {
		Name: "set-active-expire", Syntax: "on:int", Arity: 3,
		Summary: "With 0, keys and fields expire only when a command opens them.",
		Run:     toggle((*engine.Ctx).SetSweeping),
	}, {
		Name: "pause-cron", Syntax: "paused:int", Arity: 3,
		Summary: "With 1, stops all background work.",
		Run:     toggle(func(c *engine.Ctx, paused bool) { c.SetMaintenance(!paused) }),
	}, {
		Name: "populate", Syntax: "count:int [prefix [size:int]]", Arity: -3,
		Summary: "Creates the strings key:0, key:1 and so on, where they are missing.",
		Run:     populate,
	}, {
		Name: "quicklist-packed-threshold", Syntax: "size", Arity: 3,
		Summary: "Gives each element of this size or more a node to itself in a large list; 0 undoes that.",
		Run:     packedThreshold,
	}}
}

func packedThreshold(c *engine.Ctx) error {
	size, err := config.ParseMemory(string(c.Arg(2)), 0)
	if err != nil || size >= 1<<32 {
		return engine.Error("ERR argument must be a memory value bigger than 1 and smaller than 4gb")
	}
	changed := *c.Engine.Config()
	changed.ListPackedThreshold = int(size)
	c.Engine.SetConfig(changed)
	return c.Reply.OK()
}

func sleep(c *engine.Ctx) error {
	seconds, err := args.Double(c.Arg(2))
	if err != nil {
		return err
	}
	time.Sleep(time.Duration(min(max(seconds, 0), math.MaxInt32) * float64(time.Second)))
	c.TookLong()
	return c.Reply.OK()
}

func toggle(set func(c *engine.Ctx, on bool)) engine.Handler {
	return func(c *engine.Ctx) error {
		n, err := args.Int(c.Arg(2))
		if err != nil {
			return err
		}
		set(c, n != 0)
		return c.Reply.OK()
	}
}

func populate(c *engine.Ctx) error {
	const maxKeys, maxBytes = 100_000_000, 16 << 30
	options := args.Options(c.Args(2))
	count, err := args.AtLeast(options.Next(), 0, args.ErrNotPositive)
	prefix, size := []byte("key"), int64(0)
	if options.More() {
		prefix = options.Next()
	}
	if options.More() && err == nil {
		size, err = args.IntBetween(options.Next(), 0, c.Engine.Config().ProtoMaxBulkLen)
	}
	switch {
	case err != nil:
		return err
	case options.More():
		return args.ErrSyntax
	case count > maxKeys || count > maxBytes/(1+size+int64(len(prefix))):
		return engine.Error("ERR DEBUG POPULATE makes at most 100 million keys and 16 GB")
	}

	var name, text []byte
	padded := make([]byte, size)
	for i := range count {
		name = strconv.AppendInt(append(append(name[:0], prefix...), ':'), i, 10)
		text = strconv.AppendInt(append(text[:0], "value:"...), i, 10)
		value := text
		if size > 0 {
			copy(padded, text)
			value = padded
		}
		if key := c.Write(name); !key.Exists() {
			key.SetString(object.Text(value), object.NoDeadline, "set")
			key.LogString()
		}
		c.CloseKeys()
		c.RecordSoFar()
	}
	return c.Reply.OK()
}
