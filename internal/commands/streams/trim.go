package streams

import (
	"miniredisd/datatypes/stream"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
)

const trimSyntax = `<MAXLEN | MINID> ["=" | "~"] threshold [LIMIT count:int]`

// trimOptions are what XADD and XTRIM share.
type trimOptions struct {
	stream.Trim
	given, limitGiven bool
}

// take reads one of the options if it comes next.
func (t *trimOptions) take(options *args.Options) (taken bool, err error) {
	switch {
	case options.Keyword("maxlen", 1):
		return true, t.takeThreshold(options, false)
	case options.Keyword("minid", 1):
		return true, t.takeThreshold(options, true)
	case options.Keyword("limit", 1):
		t.limitGiven = true
		t.Limit, err = parseCount(options.Next(), "ERR The LIMIT argument must be >= 0.")
		return true, err
	}
	return false, nil
}

func (t *trimOptions) takeThreshold(options *args.Options, byID bool) (err error) {
	if t.given {
		return engine.Error("ERR syntax error, MAXLEN and MINID options at the same time are not compatible")
	}
	t.given, t.ByID = true, byID
	if !options.Keyword("=", 1) {
		t.WholeNodes = options.Keyword("~", 1)
	}
	if byID {
		t.MinID, err = parseID(options.Next())
	} else {
		t.Keep, err = parseCount(options.Next(), "ERR The MAXLEN argument must be >= 0.")
	}
	return err
}

// settle judges the options together, once all have been read.
func (t *trimOptions) settle(c *engine.Ctx, required bool) error {
	switch {
	case t.Limit > 0 && !t.given:
		return engine.Error("ERR syntax error, LIMIT cannot be used without specifying a trimming strategy")
	case required && !t.given:
		return engine.Error("ERR syntax error, XTRIM must be called with a trimming strategy")
	case t.limitGiven && !t.WholeNodes:
		return engine.Error("ERR syntax error, LIMIT cannot be used without the special ~ option")
	case t.WholeNodes && !t.limitGiven:
		t.Limit = defaultTrimLimit(c.Engine.Config().StreamNodeMaxEntries)
	}
	return nil
}

// defaultTrimLimit keeps an approximate trim short: it takes a hundred nodes' worth of entries.
func defaultTrimLimit(nodeEntries int) int {
	if nodeEntries == 0 {
		return 10_000
	}
	return 100 * min(nodeEntries, 10_000)
}

// apply trims the stream in a key, and returns how many entries went. The caller commits.
func (t *trimOptions) apply(key *engine.Key) (removed int) {
	if t.given && key.Exists() {
		removed = stream.Of(key.Value()).Trim(t.Trim)
	}
	return removed
}

func parseCount(arg []byte, ifNegative engine.Error) (int, error) {
	n, err := args.Int(arg)
	if n < 0 {
		return 0, ifNegative
	}
	return int(n), err
}
