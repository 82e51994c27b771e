package saving

import (
	"math"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
	"miniredisd/internal/storage"
)

// WaitFamily returns the commands that wait until writes are safe.
func WaitFamily() engine.Family {
	const tips = "request_policy:all_shards response_policy:agg_min"
	return engine.Family{Group: "generic", Categories: spec.CatConnection, Commands: []engine.Command{{
		Name: "wait", Syntax: "numreplicas:int timeout:int", Since: "3.0.0",
		Summary: "Waits for replicas to have this client's writes. There are none, so it gives 0.",
		Arity:   3, Flags: spec.Blocking, Tips: tips,
		Run: wait,
	}, {
		Name: "waitaof", Syntax: "numlocal:int numreplicas:int timeout:int", Since: "7.2.0",
		Summary: "Waits until this client's writes are in the append-only file and safe from a power cut.",
		Arity:   4, Flags: spec.Blocking, Tips: tips,
		Run: waitAOF,
	}}}
}

func wait(c *engine.Ctx) error {
	replicas, err := args.Int(c.Arg(1))
	if err != nil {
		return err
	}
	timeout, err := args.TimeoutMillis(c, c.Arg(2))
	if err != nil {
		return err
	}
	none := func(reply *resp.Writer) error { return reply.Int(0) }
	if replicas <= 0 || c.Nested() {
		return none(c.Reply)
	}
	_, err = c.Park(timeout, none)
	return err
}

func waitAOF(c *engine.Ctx) error {
	local, err := args.IntBetween(c.Arg(1), 0, 1)
	if err != nil {
		return err
	}
	replicas, err := args.IntBetween(c.Arg(2), 0, math.MaxInt64)
	if err != nil {
		return engine.Error("ERR value is out of range, must be positive")
	}
	timeout, err := args.TimeoutMillis(c, c.Arg(3))
	if err != nil {
		return err
	}
	s, err := storage.Of(c)
	if err != nil {
		return err
	}
	return s.AwaitSync(c, local > 0, replicas > 0, timeout)
}
