package zsets

import (
	"bytes"

	"miniredisd/datatypes/zset"
	"miniredisd/internal/commands/args"
	"miniredisd/internal/engine"
	"miniredisd/internal/number"
)

// A measure is what the ends of a range are given in.
type measure uint8

const (
	byRank measure = iota
	byScore
	byLex
)

// bounds are the two ends of a range. Only the field for its measure is set.
type bounds struct {
	by      measure
	ranks   args.Range
	scores  [2]zset.ScoreBound
	members [2]zset.LexBound
}

func (b *bounds) parse(by measure, low, high []byte) (err error) {
	if b.by = by; by == byRank {
		b.ranks, err = args.ParseRange(low, high)
		return err
	}
	for i, arg := range [...][]byte{low, high} {
		if by == byScore {
			b.scores[i], err = parseScoreBound(arg)
		} else {
			b.members[i], err = parseLexBound(arg)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func parseScoreBound(arg []byte) (zset.ScoreBound, error) {
	arg, exclusive := bytes.CutPrefix(arg, []byte("("))
	score, ok := number.ParseBound(arg)
	if !ok {
		return zset.ScoreBound{}, engine.Error("ERR min or max is not a float")
	}
	return zset.ScoreBound{Score: score, Exclusive: exclusive}, nil
}

func parseLexBound(arg []byte) (zset.LexBound, error) {
	switch {
	case string(arg) == "-":
		return zset.LexBound{Infinity: -1}, nil
	case string(arg) == "+":
		return zset.LexBound{Infinity: +1}, nil
	case len(arg) > 0 && (arg[0] == '[' || arg[0] == '('):
		return zset.LexBound{Member: arg[1:], Exclusive: arg[0] == '('}, nil
	}
	return zset.LexBound{}, engine.Error("ERR min or max not valid string range item")
}

// in returns the span that the bounds select. With reverse, ranks count from the highest score.
func (b *bounds) in(z zset.ZSet, reverse bool) zset.Span {
	switch b.by {
	case byScore:
		return z.ByScore(b.scores[0], b.scores[1])
	case byLex:
		return z.ByLex(b.members[0], b.members[1])
	default:
		all := zset.Span{To: z.Len()}
		from, to := b.ranks.InSequence(all.To)
		return all.Page(from, to-from, reverse)
	}
}
