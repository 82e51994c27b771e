package str

import (
	"slices"

	"miniredisd/datatypes/lcs"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
)

func lcsCommands() []engine.Command {
	return []engine.Command{{
		Name: "lcs", Syntax: "key1:key key2:key [LEN] [IDX] [MINMATCHLEN min-match-len:int] [WITHMATCHLEN]", Since: "7.0.0",
		Summary: "Finds the longest subsequence that two strings share.",
		Arity:   -3, Flags: spec.ReadOnly, Keys: spec.KeyRange(1, 1, 1, spec.RO|spec.Access),
		Run: longestCommon,
	}}
}

type lcsOptions struct {
	lengthOnly, positions, matchLengths bool
	shortestMatch                       int64
}

func longestCommon(c *engine.Ctx) error {
	a, _, errA := c.ReadString(c.Arg(1))
	b, _, errB := c.ReadString(c.Arg(2))
	if errA != nil || errB != nil {
		return engine.Error("ERR The specified keys must contain string values")
	}
	o, err := parseLCSOptions(c.Args(3))
	if err != nil {
		return err
	}
	// Redis's table has four bytes a cell. Ours is far smaller, but the same limit bounds the time.
	if int64(len(a)+1) > c.Engine.Config().ProtoMaxBulkLen/4/int64(len(b)+1) {
		return engine.Error("ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len")
	}

	if o.lengthOnly {
		return c.Reply.Int(lcs.Length(a, b))
	}
	common, matches := lcs.Find(a, b)
	if !o.positions {
		return c.Reply.Bulk(common)
	}
	c.Reply.Map(2)
	o.writeMatches(c.Reply.Field("matches"), matches)
	return c.Reply.Field("len").Int(len(common))
}

func parseLCSOptions(options args.Options) (o lcsOptions, err error) {
	for options.More() && err == nil {
		switch {
		case options.Flag("len"):
			o.lengthOnly = true
		case options.Flag("idx"):
			o.positions = true
		case options.Flag("withmatchlen"):
			o.matchLengths = true
		case options.Keyword("minmatchlen", 1):
			o.shortestMatch, err = args.Int(options.Next())
		default:
			err = args.ErrSyntax
		}
	}
	if err == nil && o.lengthOnly && o.positions {
		err = engine.Error("ERR If you want both the length and indexes, please just use IDX.")
	}
	return o, err
}

func (o lcsOptions) writeMatches(w *resp.Writer, matches []lcs.Match) {
	length := func(m lcs.Match) int64 { return int64(m.AEnd - m.AStart + 1) }
	matches = slices.DeleteFunc(matches, func(m lcs.Match) bool { return length(m) < o.shortestMatch })
	fields := 2
	if o.matchLengths {
		fields++
	}
	w.Array(len(matches))
	for _, m := range matches {
		w.Array(fields)
		for _, span := range [][2]int{{m.AStart, m.AEnd}, {m.BStart, m.BEnd}} {
			w.Array(2)
			w.Int(span[0])
			w.Int(span[1])
		}
		if o.matchLengths {
			w.Int64(length(m))
		}
	}
}
