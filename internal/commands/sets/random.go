package sets

import (
	"miniredisd/datatypes/set"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/commands/collection"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

const unpredictable = "nondeterministic_output"

func randomCommands() []engine.Command {
	return []engine.Command{{
		Name: "spop", Syntax: "key [count]", Since: "1.0.0",
		Summary: "Takes members out of a set at random.",
		Arity:   -2, Flags: spec.Write | spec.Fast, Keys: spec.Key(1, spec.RW|spec.Access|spec.Delete), Tips: unpredictable,
		Run: sPop,
	}, {
		Name: "srandmember", Syntax: "key [count]", Since: "1.0.0",
		Summary: "Picks members of a set at random. A negative count allows repeats.",
		Arity:   -2, Flags: spec.ReadOnly, Keys: spec.Key(1, spec.RO|spec.Access), Tips: unpredictable,
		Run: sRandMember,
	}}
}

func sPop(c *engine.Ctx) (err error) {
	count, counted := int64(1), c.Argc() == 3
	if c.Argc() > 3 {
		return args.ErrSyntax
	}
	if counted {
		if count, err = args.AtLeast(c.Arg(2), 0, args.ErrNotPositive); err != nil {
			return err
		}
	}
	key, err := c.WriteCollection(c.Arg(1), object.TypeSet)
	switch {
	case err != nil:
		return err
	case !counted && !key.Exists():
		return c.Reply.Null()
	case count == 0 || !key.Exists():
		return c.Reply.Set(0)
	}

	s := set.Of(key.Value())
	if counted && count >= int64(s.Len()) { // Deleting the key frees a large set in slices.
		err = replyWithAll(c, s)
		key.CommitMany("spop", s.Len()-1) // The deletion counts for the last.
		key.Delete("del")
		key.LogDeleted()
		return err
	}
	if counted {
		c.Reply.Set(int(count))
	}
	var form *engine.Forms
	if c.Logging() {
		form = c.Log("SREM").Args(key.Name())
	}
	s.Pop(c.Engine.Random, int(count), func(member []byte) {
		c.Reply.Bulk(member)
		if form != nil {
			form.Copy(member)
		}
	})
	key.CommitMany("spop", int(count))
	return nil
}

func sRandMember(c *engine.Ctx) error {
	if c.Argc() > 3 {
		return args.ErrSyntax
	}
	pick, _, err := collection.ParsePick(c, "")
	if err != nil {
		return err
	}
	v, err := c.ReadCollection(c.Arg(1), object.TypeSet)
	switch counted := c.Argc() == 3; {
	case err != nil:
		return err
	case v == nil && counted:
		return c.Reply.Array(0)
	case v == nil:
		return c.Reply.Null()
	case counted:
		s := set.Of(v)
		if err := collection.CheckRepeats(pick, s.Len(), func() (total int) {
			for member := range s.All() {
				total += len(member)
			}
			return total
		}); err != nil {
			return err
		}
		c.Reply.Array(pick.Len(s.Len()))
	}
	set.Of(v).Pick(pick, func(member []byte) { c.Reply.Bulk(member) })
	return nil
}
