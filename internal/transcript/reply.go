package transcript

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A reply is a scalar, already in a transcript's form, or an aggregate of replies.
type reply struct {
	scalar   string
	kind     aggregate
	elements []reply // a map's keys and values alternate
}

// An aggregate is a RESP type that holds other replies.
type aggregate struct {
	name   string
	marker string // follows each element's number
	width  int    // replies to an element
}

func aggregateOf(prefix byte) (aggregate, bool) {
	switch prefix {
	case '*':
		return aggregate{"array", ")", 1}, true
	case '~':
		return aggregate{"set", "~", 1}, true
	case '>':
		return aggregate{"push", ">", 1}, true
	case '%':
		return aggregate{"map", "#", 2}, true
	}
	return aggregate{}, false
}

// plainLine matches a status or error that can stand without quotes.
var plainLine = regexp.MustCompile(`^[A-Za-z]([ -~]*[!-~])?$`)

func isPlain(text string) bool { return plainLine.MatchString(text) && !strings.Contains(text, "{{") }

func readReply(r *bufio.Reader) (reply, error) {
	line, err := r.ReadString('\n')
	if line == "" {
		return reply{}, err
	}
	line, terminated := strings.CutSuffix(line, "\r\n")
	if !terminated || line == "" {
		return reply{}, fmt.Errorf("malformed reply %q", line)
	}
	if scalar, ok := oneLineScalar(line); ok {
		return reply{scalar: scalar}, nil
	}
	length, err := strconv.ParseUint(line[1:], 10, 31)
	if err != nil {
		return reply{}, fmt.Errorf("malformed reply %q", line)
	}
	if kind, ok := aggregateOf(line[0]); ok {
		return readAggregate(r, kind, int(length))
	}
	switch line[0] {
	case '$':
		return readBulk(r, "", int(length))
	case '=':
		return readBulk(r, "(verbatim) ", int(length))
	}
	return reply{}, fmt.Errorf("unknown type of reply %q", line)
}

func oneLineScalar(line string) (string, bool) {
	switch prefix, text := line[0], line[1:]; {
	case prefix == '+' && isPlain(text) && !promptLine.MatchString(text):
		return text, true
	case prefix == '+':
		return "(status) " + quote(text), true
	case prefix == '-' && isPlain(text):
		return "(error) " + text, true
	case prefix == '-':
		return "(error) " + quote(text), true
	case prefix == ':':
		return "(integer) " + text, true
	case prefix == ',':
		return "(double) " + text, true
	case prefix == '(':
		return "(bignum) " + text, true
	case line == "#t":
		return "(true)", true
	case line == "#f":
		return "(false)", true
	case line == "$-1":
		return "(nil)", true
	case line == "*-1":
		return "(nil array)", true
	case line == "_":
		return "(null)", true
	}
	return "", false
}

func readBulk(r *bufio.Reader, label string, length int) (reply, error) {
	body := make([]byte, length+2)
	if _, err := io.ReadFull(r, body); err != nil {
		return reply{}, fmt.Errorf("a string of %d bytes is cut short: %s", length, err.Error())
	}
	if string(body[length:]) != "\r\n" {
		return reply{}, fmt.Errorf("a string is longer than its announced %d bytes", length)
	}
	return reply{scalar: label + quote(string(body[:length]))}, nil
}

func readAggregate(r *bufio.Reader, kind aggregate, length int) (reply, error) {
	result := reply{kind: kind}
	for range length * kind.width {
		element, err := readReply(r)
		if err != nil { // Not wrapped: an end of input here must not pass for a clean close.
			return reply{}, fmt.Errorf("after %s: %s", result, err.Error())
		}
		result.elements = append(result.elements, element)
	}
	return result, nil
}

func (r reply) String() string {
	if r.scalar != "" {
		return r.scalar
	}
	if len(r.elements) == 0 {
		return "(empty " + r.kind.name + ")"
	}
	var lines []string
	for element := range slices.Chunk(r.elements, r.kind.width) {
		label := strconv.Itoa(len(lines)+1) + r.kind.marker + " "
		indent := "\n" + strings.Repeat(" ", len(label))
		text := element[0].String()
		if len(element) == 2 {
			value := element[1].String()
			if strings.Contains(value, "\n") {
				text += " =>\n" + value
			} else {
				text += " => " + value
			}
		}
		lines = append(lines, label+strings.ReplaceAll(text, "\n", indent))
	}
	return strings.Join(lines, "\n")
}

// order says how much of a reply's order matters.
type order int

const (
	inOrder order = iota
	anyOrder
	anyOrderOfPairs
)

// sorted puts the elements whose order does not matter into a fixed one.
func (r reply) sorted(o order) reply {
	if o == inOrder || len(r.elements) == 0 {
		return r
	}
	flat := r.elements[0].scalar != ""
	if isScan := r.kind.width == 1 && len(r.elements) == 2 && flat && r.elements[1].scalar == ""; isScan {
		r.elements = []reply{r.elements[0], r.elements[1].sorted(o)}
		return r
	}
	width := r.kind.width
	if o == anyOrderOfPairs && flat { // RESP3 nests some pairs that RESP2 lays flat.
		width = 2
	}
	groups := slices.SortedFunc(slices.Chunk(r.elements, width), func(a, b []reply) int {
		return slices.CompareFunc(a, b, func(a, b reply) int { return strings.Compare(a.String(), b.String()) })
	})
	r.elements = slices.Concat(groups...)
	return r
}
