// Package lists has the commands on lists.
package lists

import (
	"slices"

	"miniredisd/datatypes/list"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// Family returns the commands on lists.
func Family() engine.Family {
	return engine.Family{
		Group: "list", Categories: spec.CatList,
		Commands: slices.Concat(pushCommands(), popCommands(), moveCommands(), readCommands(), editCommands()),
	}
}

// Limits returns the settings that shape a list.
func Limits(c *engine.Ctx) list.Limits {
	config := c.Engine.Config()
	return list.Limits{Node: config.ListMaxListpackSize, Depth: config.ListCompressDepth, Alone: config.ListPackedThreshold}
}

// What commands do with the keys that they push to and pop from.
const (
	pushedTo   = spec.RW | spec.Insert
	poppedFrom = spec.RW | spec.Access | spec.Delete
)

func pushEvent(end list.End) engine.Event {
	return [...]engine.Event{list.Left: "lpush", list.Right: "rpush"}[end]
}

func popEvent(end list.End) engine.Event {
	return [...]engine.Event{list.Left: "lpop", list.Right: "rpop"}[end]
}

func parseEnd(arg []byte) (list.End, error) {
	switch {
	case engine.Is(arg, "left"):
		return list.Left, nil
	case engine.Is(arg, "right"):
		return list.Right, nil
	default:
		return 0, args.ErrSyntax
	}
}

// directed splits a count whose sign says which end to start from.
func directed(count int64) (from list.End, n int) {
	if count < 0 {
		return list.Right, int(-count)
	}
	return list.Left, int(count)
}

// parseIndex parses an index, which counts from the end if negative.
func parseIndex(arg []byte, l list.List) (index int, inRange bool, err error) {
	i, err := args.Int(arg)
	from, to := args.Range{Start: i, End: i}.InSequence(l.Len())
	return from, from < to, err
}

// replyWithElements replies with n elements, going inwards from an end after skipping some.
func replyWithElements(c *engine.Ctx, l list.List, from list.End, skip, n int) {
	reply := c.Reply
	reply.Array(n)
	for text := range l.Walk(from, skip, n) {
		reply.Bulk(text)
	}
}
