// Package glob matches the patterns of KEYS, SCAN, PSUBSCRIBE and CONFIG GET.
//
// A pattern is made of stars, which match any run of bytes, and of elements,
// which match one byte each:
//
//	?       any byte
//	[a-cx]  a byte of the set; [^a-cx] is any other
//	\*      the byte after the backslash
//	a       itself
//
// No pattern is malformed. A set that is never closed runs to the end, a range
// may be written backwards, and a final backslash stands for itself.
//
// The stars cut a pattern into pieces, each of which matches a fixed number of
// bytes. So the first piece can only match at the start of the text and the last
// at its end. For each piece between, the leftmost place is always the best, as
// it leaves the most text for the rest. No choice is ever undone, and matching
// needs neither recursion nor memory.
package glob

import "fmt"

const (
	// MaxWildPiece is the most elements between two stars, if any is a ? or a set.
	MaxWildPiece = 1024
	// MaxSet is the most bytes in one set, or in one run of stars.
	MaxSet = 512
)

// Check refuses a pattern that would cost too much for each byte of text. Its
// error is a reply for the client. Match is right for such patterns too, but slow.
func Check(pattern []byte) error {
	if len(pattern) <= MaxSet {
		return nil
	}
	for at := 0; at < len(pattern); {
		next := skipStars(pattern, at)
		if next == at {
			next = elementEnd(pattern, at)
		}
		if next-at > MaxSet {
			return fmt.Errorf("ERR pattern is too complex: a set or a run of stars is longer than %d bytes", MaxSet)
		}
		at = next
	}
	for at := 0; at < len(pattern); {
		p := cutPiece(pattern[at:], len(pattern), false)
		end := at + len(p.pattern)
		if at > 0 && end < len(pattern) && p.wild && p.length > MaxWildPiece {
			return fmt.Errorf("ERR pattern is too complex: more than %d characters between two stars include ? or [", MaxWildPiece)
		}
		at = skipStars(pattern, end)
	}
	return nil
}

// Match reports whether all of text matches pattern. As in Redis's KEYS, the
// empty text matches only "" and "*".
func Match(pattern, text []byte) bool { return match(pattern, text, false) }

// MatchFold is like [Match], but ignores the case of ASCII letters.
func MatchFold(pattern, text []byte) bool { return match(pattern, text, true) }

func match(pattern, text []byte, fold bool) bool {
	if len(text) == 0 {
		return len(pattern) == 0 || string(pattern) == "*"
	}
	used, matched, ok := matchStart(pattern, text, fold)
	if !ok {
		return false
	}
	pattern, text = pattern[used:], text[matched:]
	for len(pattern) > 0 {
		pattern = pattern[skipStars(pattern, 0):]
		if len(pattern) == 0 {
			return true
		}
		p := cutPiece(pattern, len(text), fold)
		if p.length > len(text) {
			return false
		}
		pattern = pattern[len(p.pattern):]
		if len(pattern) == 0 {
			return p.starts(text[len(text)-p.length:])
		}
		at := p.index(text)
		if at < 0 {
			return false
		}
		text = text[at+p.length:]
	}
	return len(text) == 0
}

// matchStart matches pattern, up to its first star, against the start of text.
// It says how far it got in each, also when it fails.
func matchStart(pattern, text []byte, fold bool) (used, matched int, ok bool) {
	for ; used < len(pattern) && pattern[used] != '*'; matched++ {
		if matched == len(text) {
			return used, matched, false
		}
		if c := pattern[used]; c == text[matched] && c != '[' && c != '\\' {
			used++
			continue
		}
		if used, ok = matchElement(pattern, used, text[matched], fold); !ok {
			return used, matched, false
		}
	}
	return used, matched, true
}

func skipStars(pattern []byte, at int) int {
	for at < len(pattern) && pattern[at] == '*' {
		at++
	}
	return at
}
