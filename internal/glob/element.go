package glob

// matchElement reports whether c matches the element at pattern[at], and where
// that element ends.
func matchElement(pattern []byte, at int, c byte, fold bool) (end int, ok bool) {
	switch pattern[at] {
	case '?':
		return at + 1, true
	case '[':
		return matchSet(pattern, at+1, c, fold)
	}
	want, end := literal(pattern, at)
	return end, lower(want, fold) == lower(c, fold)
}

func elementEnd(pattern []byte, at int) int {
	end, _ := matchElement(pattern, at, 0, false)
	return end
}

// literal decodes an element that stands for one byte.
func literal(pattern []byte, at int) (c byte, end int) {
	if pattern[at] == '\\' && at+1 < len(pattern) {
		at++
	}
	return pattern[at], at + 1
}

// matchSet is matchElement for a set whose contents start at pattern[at].
func matchSet(pattern []byte, at int, c byte, fold bool) (end int, ok bool) {
	negated := at < len(pattern) && pattern[at] == '^'
	if negated {
		at++
	}
	found, folded := false, lower(c, fold)
	for at < len(pattern) {
		first := pattern[at]
		switch {
		case first == ']':
			return at + 1, found != negated
		case first == '\\' && at+1 < len(pattern):
			found = found || pattern[at+1] == c // Redis never folds an escaped member.
			at += 2
		case at+2 < len(pattern) && pattern[at+1] == '-':
			last := pattern[at+2] // Even a ']' or a backslash.
			found = found || lower(min(first, last), fold) <= folded && folded <= lower(max(first, last), fold)
			at += 3
		default:
			found = found || lower(first, fold) == folded
			at++
		}
	}
	return at, found != negated
}

// lower returns c, in lower case if fold is set.
func lower(c byte, fold bool) byte {
	if fold && 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
