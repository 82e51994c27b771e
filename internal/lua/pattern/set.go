package pattern

// set has a bit for each byte.
type set [4]uint64

func (s *set) has(c byte) bool { return s[c>>6]>>(c&63)&1 != 0 }

// addRanges adds the bytes from the first of each pair in ends to the second.
func (s *set) addRanges(ends string) {
	for i := 0; i < len(ends); i += 2 {
		for c := int(ends[i]); c <= int(ends[i+1]); c++ {
			s.add(byte(c))
		}
	}
}

func (s *set) add(c byte) { s[c>>6] |= 1 << (c & 63) }

func (s *set) inverse() set { return set{^s[0], ^s[1], ^s[2], ^s[3]} }

// classRanges returns the ranges of a class such as %a, in C's default locale, or "".
func classRanges(letter byte) string {
	switch letter {
	case 'a':
		return "AZaz"
	case 'c':
		return "\x00\x1f\x7f\x7f"
	case 'd':
		return "09"
	case 'l':
		return "az"
	case 'p':
		return "!/:@[`{~"
	case 's':
		return "\t\r  "
	case 'u':
		return "AZ"
	case 'w':
		return "09AZaz"
	case 'x':
		return "09AFaf"
	case 'z':
		return "\x00\x00"
	}
	return ""
}

// addEscape adds what % followed by c stands for: a class, its inverse if c is a capital, or c.
func (s *set) addEscape(c byte) {
	ranges := classRanges(c | 0x20)
	if ranges == "" {
		s.add(c)
		return
	}
	var class set
	if class.addRanges(ranges); c < 'a' {
		class = class.inverse()
	}
	for i := range s {
		s[i] |= class[i]
	}
}

// cutSet reads the byte, dot, escape or bracketed set at the start of source.
func cutSet(source string) (s set, rest, mistake string) {
	switch source[0] {
	case '.':
		return s.inverse(), source[1:], ""
	case '[':
		return cutBrackets(source[1:])
	case '%':
		if len(source) == 1 {
			return s, "", "malformed pattern (ends with '%')"
		}
		s.addEscape(source[1])
		return s, source[2:], ""
	}
	s.add(source[0])
	return s, source[1:], ""
}

// cutBrackets reads a set from after its opening bracket.
func cutBrackets(source string) (s set, rest, mistake string) {
	inverted := source != "" && source[0] == '^'
	if inverted {
		source = source[1:]
	}
	end := 0
	for ; end < len(source) && (end == 0 || source[end] != ']'); end++ { // The first ] is a member.
		if source[end] == '%' {
			end++
		}
	}
	if end >= len(source) {
		return s, "", "malformed pattern (missing ']')"
	}
	for i := 0; i < end; i++ {
		switch {
		case source[i] == '%':
			i++
			s.addEscape(source[i])
		case i+2 < end && source[i+1] == '-':
			s.addRanges(string([]byte{source[i], source[i+2]}))
			i += 2
		default:
			s.add(source[i])
		}
	}
	if inverted {
		s = s.inverse()
	}
	return s, source[end+1:], ""
}
