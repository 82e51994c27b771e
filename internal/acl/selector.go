package acl

import "strings"

// A selector is some commands, and the keys and channels that they may be used on.
type selector struct {
	commands       commandSet
	keys, channels patterns
}

func (d *Directory) newSelector() selector {
	return selector{commands: newCommandSet(d.catalog, false), channels: patterns{all: d.AllChannelsByDefault}}
}

func (s *selector) clone() selector {
	return selector{s.commands.clone(), s.keys.clone(), s.channels.clone()}
}

// apply takes one rule, which is not empty.
func (s *selector) apply(catalog Catalog, rule string) error {
	switch folded := Lower(rule); {
	case folded == "allkeys", folded == "~*", folded == "resetkeys":
		s.keys = patterns{all: folded != "resetkeys"}
	case folded == "allchannels", folded == "&*", folded == "resetchannels":
		s.channels = patterns{all: folded != "resetchannels"}
	case folded == "allcommands", folded == "nocommands":
		s.commands = newCommandSet(catalog, folded == "allcommands")
	case folded == "alldbs": // Valkey saves this with every user. Here none is confined to some databases.
	case rule[0] == '+', rule[0] == '-':
		return s.commands.apply(catalog, folded)
	case rule[0] == '~', rule[0] == '%':
		return s.addKeys(rule)
	case rule[0] == '&' && s.channels.all:
		return errAfterAllChannels
	case rule[0] == '&':
		return s.channels.add(rule[1:], mayDoBoth)
	default:
		return errSyntax
	}
	return nil
}

func (s *selector) addKeys(rule string) error {
	if s.keys.all {
		return errAfterAllKeys
	}
	switch letters, text, _ := strings.Cut(rule, "~"); Lower(letters) {
	case "", "%rw", "%wr":
		return s.keys.add(text, mayDoBoth)
	case "%r":
		return s.keys.add(text, mayRead)
	case "%w":
		return s.keys.add(text, mayWrite)
	}
	return errSyntax
}

// parseSelector takes the rules between a pair of parentheses.
func (d *Directory) parseSelector(rules string) (selector, error) {
	s := d.newSelector()
	for _, rule := range wordsOf(rules) {
		if strings.HasSuffix(rule, ")") { // Read back from a file, it would end the selector early.
			return s, errSyntax
		}
		if err := s.apply(d.catalog, rule); err != nil {
			return s, err
		}
	}
	return s, nil
}

// A Description is a selector as three lists of rules.
type Description struct{ Commands, Keys, Channels string }

func (s *selector) describe() Description {
	return Description{s.commands.describe(), s.keys.describe("~"), s.channels.describe("&")}
}

// rules returns those that give the selector, whichever channels it starts with.
func (d Description) rules() string {
	if d.Channels != "&*" {
		d.Channels = "resetchannels " + d.Channels
	}
	return strings.Join(wordsOf(d.Keys+" "+d.Channels+" "+d.Commands), " ")
}
