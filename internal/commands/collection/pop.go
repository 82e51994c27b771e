package collection

import (
	"time"

	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
	"miniredisd/object"
)

// A Pop is a request to take elements from the first of some lists or sorted sets that has any.
type Pop struct {
	Second bool // the second of the two ends was chosen
	Count  int

	keys    [][]byte
	timeout time.Duration
}

func blocks(c *engine.Ctx) bool { return c.Command.Flags&spec.Blocking != 0 }

// ParseBlockingPop parses `key [key ...] timeout`.
func ParseBlockingPop(c *engine.Ctx) (Pop, error) {
	timeout, err := args.Timeout(c, c.Arg(c.Argc()-1))
	return Pop{Count: 1, keys: c.Args(1)[:c.Argc()-2], timeout: timeout}, err
}

// ParseMultiPop parses `numkeys key [key ...] <first | second> [COUNT count]`, which follows a
// timeout if the command blocks.
func ParseMultiPop(c *engine.Ctx, first, second string) (p Pop, err error) {
	if !blocks(c) {
		return parseMultiPop(c.Args(1), first, second)
	}
	if p, err = parseMultiPop(c.Args(2), first, second); err == nil {
		p.timeout, err = args.Timeout(c, c.Arg(1))
	}
	return p, err
}

func parseMultiPop(options args.Options, first, second string) (p Pop, err error) {
	keys, err := args.AtLeast(options.Next(), 1, "ERR numkeys should be greater than 0")
	if err != nil {
		return p, err
	}
	if keys >= int64(len(options)) {
		return p, args.ErrSyntax
	}
	p.keys, options, p.Count = options[:keys], options[keys:], 1
	if p.Second = options.Flag(second); !p.Second && !options.Flag(first) {
		return p, args.ErrSyntax
	}
	if options.Keyword("count", 1) {
		count, err := args.AtLeast(options.Next(), 1, "ERR count should be greater than 0")
		if p.Count = int(count); err != nil {
			return p, err
		}
	}
	if options.More() {
		return p, args.ErrSyntax
	}
	return p, nil
}

// Log gives the form of a pop that has found its key: a plain command, such as LPOP, that neither
// searches nor waits.
func (p Pop) Log(c *engine.Ctx, command string, key *engine.Key) {
	if !c.Logging() {
		return
	}
	if form := c.Log(command).Args(key.Name()); p.Count > 1 {
		form.Int(int64(p.Count))
	}
}

// Run opens the first key that exists, and has take reply. If none does, a blocking command waits,
// and any other replies with a null array.
func (p Pop) Run(c *engine.Ctx, t object.Type, take func(key *engine.Key) error) error {
	for _, name := range p.keys {
		key, err := c.WriteCollection(name, t)
		if err != nil {
			return err
		}
		if key.Exists() {
			return take(key)
		}
		c.CloseKeys()
	}
	if blocks(c) {
		return c.Block(engine.Wait{Keys: p.keys, Type: t, Timeout: p.timeout})
	}
	return c.Reply.NullArray()
}
