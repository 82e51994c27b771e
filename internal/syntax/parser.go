package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	punctuation = "[]<>|"
	ellipsis    = "..."
)

// split cuts s into words, quoted words and punctuation marks.
func split(s string) []string {
	var words []string
	for s = strings.TrimSpace(s); s != ""; s = strings.TrimSpace(s) {
		end := strings.IndexAny(s+" ", punctuation+" \t\n")
		if s[0] == '"' {
			end = strings.IndexByte(s[1:], '"') + 2
		}
		end = max(end, 1)
		words, s = append(words, s[:end]), s[end:]
	}
	return words
}

// A parser reads this grammar by recursive descent:
//
//	sequence = { item | "[" the items just before "..." "]" }
//	item     = word | "<" choices ">" | "[" choices [ "..." ] "]"
//	choices  = sequence { "|" sequence }
type parser struct {
	words []string
	at    int
}

// peek returns the next word, or "" at the end.
func (p *parser) peek() string {
	if p.at == len(p.words) {
		return ""
	}
	return p.words[p.at]
}

func (p *parser) accept(word string) bool {
	found := p.peek() == word
	if found {
		p.at++
	}
	return found
}

func (p *parser) unexpected() error {
	if p.peek() == "" {
		return errors.New("a bracket is not closed")
	}
	return fmt.Errorf("unexpected %q", p.peek())
}

func (p *parser) sequence() ([]Arg, error) {
	var args []Arg
	var starts []int // Where each of args starts in p.words.
	for !slices.Contains([]string{"", "]", ">", "|", ellipsis}, p.peek()) {
		if first := slices.IndexFunc(starts, p.repeatsFrom); first >= 0 {
			repeated := repeat(combine(TypeBlock, attachTokens(slices.Clone(args[first:]))))
			p.at += p.at - starts[first] + 3 // The same words again, "[", "..." and "]".
			args, starts = append(args[:first], repeated), starts[:first+1]
			continue
		}
		starts = append(starts, p.at)
		arg, err := p.item()
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	return attachTokens(args), nil
}

// repeatsFrom reports whether what comes next is "[", the words read since start,
// and "...]". The repetition need not have their type suffixes.
func (p *parser) repeatsFrom(start int) bool {
	want := slices.Concat([]string{"["}, p.words[start:p.at], []string{ellipsis, "]"})
	next := p.words[p.at:min(p.at+len(want), len(p.words))]
	return slices.EqualFunc(want, next, func(first, again string) bool {
		name, _, _ := strings.Cut(first, ":")
		return again == first || again == name
	})
}

func repeat(arg Arg) Arg {
	arg.Multiple = true
	arg.MultipleToken = arg.Token != "" && arg.Type != TypePureToken
	return arg
}

func (p *parser) item() (Arg, error) {
	switch word := p.peek(); {
	case p.accept("<"):
		arg, err := p.choices()
		if err == nil && !p.accept(">") {
			err = p.unexpected()
		}
		return arg, err
	case p.accept("["):
		return p.optional()
	default:
		p.at++
		return parseWord(word)
	}
}

// optional reads what follows a "[" that does not repeat earlier items.
func (p *parser) optional() (Arg, error) {
	isGroup := p.peek() == "<"
	arg, err := p.choices()
	if err != nil {
		return Arg{}, err
	}
	isGroup = isGroup && p.words[p.at-1] == ">"
	if p.accept(ellipsis) {
		if !isGroup {
			return Arg{}, fmt.Errorf("[%s ...] does not repeat what is before it", arg.Name)
		}
		arg = repeat(arg)
	}
	if !p.accept("]") {
		return Arg{}, p.unexpected()
	}
	arg.Optional = true
	return arg, nil
}

func (p *parser) choices() (Arg, error) {
	var choices []Arg
	for more := true; more; more = p.accept("|") {
		args, err := p.sequence()
		if err != nil {
			return Arg{}, err
		}
		if len(args) == 0 {
			return Arg{}, p.unexpected()
		}
		choices = append(choices, combine(TypeBlock, args))
	}
	return combine(TypeOneOf, choices), nil
}
