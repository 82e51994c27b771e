package transcript

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	hole       = regexp.MustCompile(`\{\{(.+?\}*)\}\}`)
	rangeHole  = regexp.MustCompile(`^(-?\d+(?:\.\d+)?)\.\.(-?\d+(?:\.\d+)?)$`)
	repeatHole = regexp.MustCompile(`^(\d+)\*(.+)$`)
)

// variables holds the words that {{$name}} holes have remembered.
type variables map[string]string

// expand fills the holes in a command.
func (v variables) expand(command string) (expanded string, err error) {
	expanded = hole.ReplaceAllStringFunc(command, func(whole string) string {
		inside := whole[2 : len(whole)-2]
		if word, ok := v[inside]; ok {
			return word
		}
		m := repeatHole.FindStringSubmatch(inside)
		if m == nil {
			err = fmt.Errorf("%s is neither a repetition nor a remembered word", whole)
			return ""
		}
		var count int
		var copies strings.Builder
		if count, _ = strconv.Atoi(m[1]); !strings.Contains(m[2], "#") {
			return strings.Repeat(m[2], count)
		}
		for i := range count {
			copies.WriteString(strings.ReplaceAll(m[2], "#", strconv.Itoa(i+1)))
		}
		return copies.String()
	})
	return expanded, err
}

// check compares a reply with the expected text, which may have holes.
func (v variables) check(want, got string) error {
	if want == got {
		return nil
	}
	mismatch := fmt.Errorf("want:\n%s\ngot:\n%s", want, got)
	holes := hole.FindAllStringSubmatch(want, -1)
	var source strings.Builder
	for i, literal := range hole.Split(want, -1) {
		source.WriteString(regexp.QuoteMeta(literal))
		if i < len(holes) {
			fmt.Fprintf(&source, "(?P<hole%d>%s)", i, holeExpression(holes[i][1]))
		}
	}
	pattern, err := regexp.Compile("^" + source.String() + "$")
	if err != nil {
		return err
	}
	m := pattern.FindStringSubmatch(got)
	if m == nil {
		return mismatch
	}
	for i, h := range holes {
		if !v.accept(h[1], m[pattern.SubexpIndex("hole"+strconv.Itoa(i))]) {
			return mismatch
		}
	}
	return nil
}

func holeExpression(inside string) string {
	switch {
	case inside == "*":
		return `.*`
	case inside == "...":
		return `(?s:.*)`
	case inside[0] == '$':
		return `[^\s"]+`
	case rangeHole.MatchString(inside):
		return `-?\d+(?:\.\d+)?`
	}
	return inside
}

// accept applies the conditions of a hole that a regular expression cannot express.
func (v variables) accept(inside, text string) bool {
	if inside[0] == '$' {
		if _, known := v[inside]; !known {
			v[inside] = text
		}
		return v[inside] == text
	}
	if m := rangeHole.FindStringSubmatch(inside); m != nil {
		return number(m[1]) <= number(text) && number(text) <= number(m[2])
	}
	return true
}

// number parses text that a regular expression has already found to be a number.
func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}
