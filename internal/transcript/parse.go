package transcript

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"
)

// Protocol is a version of RESP.
type Protocol int

// The protocols that a transcript is played in.
const (
	RESP2 Protocol = 2
	RESP3 Protocol = 3
)

func (p Protocol) String() string { return fmt.Sprintf("resp%d", int(p)) }

// Transcript is one parsed file.
type Transcript struct {
	Flags     []string   // for the server
	Protocols []Protocol // to play it in
	ByHand    bool       // Plain Redis lacks its commands, so it is never recorded.

	name  string
	steps []*step
}

type action int

const (
	nothing action = iota // a comment, a blank line or a directive that the parser has dealt with
	converse
	await
	sleep
	hangUp
)

// A step is one line of a transcript, with the replies below it.
type step struct {
	line   int
	source string
	action action

	conn     string
	text     string // what to send, or the line to await
	raw      bool
	reads    bool
	order    order
	duration time.Duration

	redis      expectation
	ours       expectation
	difference string // the @ours line
}

// An expectation is a reply as text. resp3 is empty unless it differs by more than its nulls.
type expectation struct{ resp2, resp3 string }

var (
	promptLine = regexp.MustCompile(`^([a-z]*)(?:(>>?) (.+)|<)$`)
	nilReply   = regexp.MustCompile(`(?m)\(nil( array)?\)$`)
)

func (e expectation) in(protocol Protocol) string {
	switch {
	case protocol == RESP2:
		return e.resp2
	case e.resp3 != "":
		return e.resp3
	default:
		return nilReply.ReplaceAllString(e.resp2, "(null)")
	}
}

// Load parses the transcript in a file.
func Load(path string) (*Transcript, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, string(text))
}

// Parse parses a transcript. The name appears in errors.
func Parse(name, text string) (*Transcript, error) {
	p := parser{Transcript: &Transcript{name: name, Protocols: []Protocol{RESP2, RESP3}}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := p.parseLine(number, strings.TrimRight(line, " \t\r\n")); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	return p.Transcript, nil
}

type parser struct {
	*Transcript
	order   order        // for the next reply
	section *expectation // being read, if any
	reply   *string      // the half of section that is being read
}

func (p *parser) parseLine(number int, line string) error {
	word, rest, _ := strings.Cut(line, " ")
	prompt := promptLine.FindStringSubmatch(line)
	isComment := line == "" || line[0] == '#'
	isDirective := strings.HasPrefix(line, "@") && word != "@resp3" && word != "@ours"
	if !isComment && !isDirective && prompt == nil {
		return p.parseReplyLine(word, line)
	}

	s := &step{line: number, source: line}
	p.steps = append(p.steps, s)
	p.section = nil
	switch {
	case isDirective:
		return p.parseDirective(s, word, rest)
	case prompt != nil:
		text, later := strings.CutSuffix(prompt[3], " &")
		s.action, s.conn, s.raw, s.text, s.reads = converse, prompt[1], prompt[2] == ">>", text, !later
		if s.reads {
			s.order, p.order = p.order, inOrder
			p.section, p.reply = &s.redis, &s.redis.resp2
		}
	}
	return nil
}

func (p *parser) parseReplyLine(word, line string) error {
	if p.section == nil {
		return fmt.Errorf("%q follows nothing that reads a reply", line)
	}
	switch {
	case word == "@resp3":
		p.reply = &p.section.resp3
	case word == "@ours":
		s := p.steps[len(p.steps)-1]
		s.difference = line
		p.section, p.reply = &s.ours, &s.ours.resp2
	case *p.reply == "":
		*p.reply = line
	default:
		*p.reply += "\n" + line
	}
	return nil
}

func (p *parser) parseDirective(s *step, name, argument string) (err error) {
	switch {
	case s.source == "@unordered":
		p.order = anyOrder
	case s.source == "@unordered pairs":
		p.order = anyOrderOfPairs
	case s.source == "@only resp2":
		p.Protocols = []Protocol{RESP2}
	case s.source == "@only resp3":
		p.Protocols = []Protocol{RESP3}
	case s.source == "@by hand":
		p.ByHand = true
	case name == "@await" && argument != "":
		s.action, s.text = await, argument
	case name == "@close":
		s.action, s.conn = hangUp, argument
	case name == "@sleep":
		s.action = sleep
		s.duration, err = time.ParseDuration(argument)
	case name == "@flags":
		var flags []string
		flags, err = splitWords(argument)
		p.Flags = append(p.Flags, flags...)
	default:
		err = errors.New("unknown directive " + s.source)
	}
	return err
}

// String returns the transcript as it is stored in a file.
func (t *Transcript) String() string {
	var out strings.Builder
	write := func(heading, text string) {
		if text != "" {
			out.WriteString(heading + text + "\n")
		}
	}
	for _, s := range t.steps {
		out.WriteString(s.source + "\n")
		write("", s.redis.resp2)
		write("@resp3\n", s.redis.resp3)
		write("", s.difference)
		write("", s.ours.resp2)
		write("@resp3\n", s.ours.resp3)
	}
	return out.String()
}
