package str

import (
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

func getCommands() []engine.Command {
	return []engine.Command{{
		Name: "get", Syntax: "key", Since: "1.0.0",
		Summary: "Reads a string.",
		Arity:   2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.Key(1, spec.RO|spec.Access),
		Run: get,
	}, {
		Name: "mget", Syntax: "key [key ...]", Since: "1.0.0",
		Summary: "Reads several strings, with a null for each key that holds none.",
		Arity:   -2, Flags: spec.ReadOnly | spec.Fast, Keys: spec.KeyRange(1, -1, 1, spec.RO|spec.Access),
		Tips: "request_policy:multi_shard",
		Run:  mget,
	}, {
		Name: "getdel", Syntax: "key", Since: "6.2.0",
		Summary: "Reads a string and deletes its key.",
		Arity:   2, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Access|spec.Delete),
		Run: getDel,
	}, {
		Name: "getex", Syntax: "key [" + expirySyntax + " | PERSIST]", Since: "6.2.0",
		Summary: "Reads a string and changes when it expires.",
		Arity:   -2, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Access|spec.Update),
		Run: getEx,
	}}
}

func get(c *engine.Ctx) error {
	text, found, err := c.ReadString(c.Arg(1))
	if err != nil {
		return err
	}
	return c.Reply.BulkOrNull(text, found)
}

func mget(c *engine.Ctx) error {
	c.Reply.Array(c.Argc() - 1)
	for _, name := range c.Args(1) {
		text, found, _ := c.ReadString(name) // Another type is no error here.
		c.Reply.BulkOrNull(text, found)
		c.CloseKeys()
	}
	return nil
}

func getDel(c *engine.Ctx) error {
	key := c.Write(c.Arg(1))
	if err := replyWithOld(c, key); err != nil {
		return err
	}
	key.Delete("del")
	key.LogDeleted()
	return nil
}

func getEx(c *engine.Ctx) error {
	var expiry args.Expiry
	persist := false
	for options := args.Options(c.Args(2)); options.More(); {
		switch {
		case !expiry.Given() && options.Flag("persist"):
			persist = true
		case persist || !expiry.Take(&options):
			return args.ErrSyntax
		}
	}

	key := c.Write(c.Arg(1))
	if err := replyWithOld(c, key); err != nil || !key.Exists() {
		return err
	}
	if persist {
		key.Persist()
	} else if expiry.Given() {
		deadline, err := expiry.Deadline(c) // Like Redis, judge the time only once the key is found.
		if err != nil {
			return err
		}
		key.Expire(deadline)
	}
	key.LogDeadline()
	return nil
}

// replyWithOld replies with a string that is about to change.
func replyWithOld(c *engine.Ctx, key *engine.Key) error {
	text, found, err := key.ReadString()
	if err != nil {
		return err
	}
	return c.Reply.BulkOrNull(text, found)
}
