package args

import (
	"bytes"
	"math"
	"strconv"

	"miniredisd/internal/engine"
	"miniredisd/internal/glob"
)

// A Scan is the arguments of SCAN, HSCAN, SSCAN or ZSCAN.
type Scan struct {
	Cursor   uint64
	Count    int64
	Pattern  []byte // nil for no filter
	Type     []byte // nil for no filter
	NoValues bool
}

// A ScanKind says which of the options that only some scans have is allowed.
type ScanKind int

// The kinds.
const (
	ScanMembers ScanKind = iota
	ScanKeys             // allows TYPE
	ScanFields           // allows NOVALUES
)

// ParseCursor parses a cursor.
func ParseCursor(arg []byte) (uint64, error) {
	// Redis reads cursors with C's strtoull, which allows spaces and a plus sign in front.
	digits := bytes.TrimPrefix(bytes.TrimLeft(arg, " \t\n\v\f\r"), []byte("+"))
	cursor, err := strconv.ParseUint(string(digits), 10, 64)
	if err != nil {
		return 0, engine.Error("ERR invalid cursor")
	}
	return cursor, nil
}

// ParseScan parses a cursor and the options after it.
func ParseScan(options Options, kind ScanKind) (scan Scan, err error) {
	scan.Cursor, err = ParseCursor(options.Next())
	scan.Count = 10
	for options.More() && err == nil {
		switch {
		case options.Keyword("count", 1):
			if scan.Count, err = Int(options.Next()); err == nil && scan.Count < 1 {
				err = ErrSyntax
			}
		case options.Keyword("match", 1):
			scan.Pattern = options.Next()
			err = glob.Check(scan.Pattern)
		case kind == ScanKeys && options.Keyword("type", 1):
			scan.Type = options.Next()
		case kind == ScanFields && options.Flag("novalues"):
			scan.NoValues = true
		case options.Flag("novalues"):
			err = engine.Error("ERR NOVALUES option can only be used in HSCAN")
		default:
			err = ErrSyntax
		}
	}
	return scan, err
}

// Matches reports whether a name passes the MATCH option.
func (s *Scan) Matches(name []byte) bool { return s.Pattern == nil || glob.Match(s.Pattern, name) }

// Reply carries the scan on until it has met Count elements or is over, and replies with the
// cursor and what was found. step visits the elements at a cursor, and returns the next cursor,
// how many elements it met and how many strings it wrote. The zero Scan is over at once.
func (s *Scan) Reply(c *engine.Ctx, step func(cursor uint64) (next uint64, met, wrote int)) error {
	start, strings := c.Reply.Len(), 0
	// Empty buckets cost time too, so they are bounded as well.
	for wanted, steps := s.Count, min(s.Count, math.MaxInt64/10)*10; wanted > 0 && steps > 0; steps-- {
		next, met, wrote := step(s.Cursor)
		s.Cursor, wanted, strings = next, wanted-int64(met), strings+wrote
		if next == 0 {
			break
		}
	}
	c.Reply.Prepend(start, func() {
		var digits [20]byte
		c.Reply.Array(2)
		c.Reply.Bulk(strconv.AppendUint(digits[:0], s.Cursor, 10))
		c.Reply.Array(strings)
	})
	return nil
}
