// Package syntax turns a command's one-line syntax into the tree of arguments
// that COMMAND DOCS returns and redis-cli makes its hints from.
//
//	value                  a string; "key" and "pattern" have those types
//	count:int              a type: :key, :int, :double, :time or :pattern
//	NX  "~"  ""            a token: a word in upper case, or anything quoted
//	EX seconds:int         a token introduces the required arguments after it
//	[a b]  <a b>           an optional group, and a required one
//	[a | b]  <a | b>       alternatives
//	a b [a b ...]          what comes just before may repeat
//	GET a [GET a ...]      likewise, token and all
//	[<a | b> ...]          a group given any number of times, without writing it twice
//
// The command's own name is not part of the line.
package syntax

import (
	"fmt"
	"strings"
)

// An Arg is an argument of a command, or a group of them.
type Arg struct {
	Name string
	Type string // One of the Type constants.
	// Token is the word that comes before the argument, or all of a pure token.
	// Only for a pure token does "" mean that an empty word is sent.
	Token         string
	Optional      bool
	Multiple      bool
	MultipleToken bool  // The token repeats with the argument.
	Args          []Arg // The members of a block, or the alternatives of a oneof.
}

// The types of argument, as COMMAND DOCS names them.
const (
	TypeKey       = "key"
	TypeString    = "string"
	TypeInteger   = "integer"
	TypeDouble    = "double"
	TypeUnixTime  = "unix-time"
	TypePattern   = "pattern"
	TypePureToken = "pure-token"
	TypeOneOf     = "oneof"
	TypeBlock     = "block"
)

// Parse returns the arguments that s describes.
func Parse(s string) ([]Arg, error) {
	p := parser{words: split(s)}
	args, err := p.sequence()
	if err == nil && p.peek() != "" {
		err = p.unexpected()
	}
	if err != nil {
		return nil, fmt.Errorf("syntax %q: %w", s, err)
	}
	return args, nil
}

// Plain returns s as documentation shows it: without type suffixes, and without
// quotes except for the empty token.
func Plain(s string) string {
	return strings.NewReplacer(
		`""`, `""`, `"`, "", ":key", "", ":int", "", ":double", "", ":time", "", ":pattern", "",
	).Replace(s)
}

// parseWord returns the argument or token that one word describes.
func parseWord(word string) (Arg, error) {
	if len(word) >= 2 && word[0] == '"' && word[len(word)-1] == '"' {
		return pureToken(word[1 : len(word)-1]), nil
	}
	name, suffix, hasSuffix := strings.Cut(word, ":")
	isToken := name == strings.ToUpper(name)
	if isToken && name == strings.ToLower(name) || strings.ContainsAny(name, `".`) {
		return Arg{}, fmt.Errorf("%q is neither a name nor a token", word)
	}
	if !hasSuffix {
		switch {
		case isToken:
			return pureToken(name), nil
		case name == TypeKey || name == TypePattern:
			return Arg{Name: name, Type: name}, nil
		}
		return Arg{Name: name, Type: TypeString}, nil
	}
	kind, ok := map[string]string{
		"key": TypeKey, "int": TypeInteger, "double": TypeDouble, "time": TypeUnixTime, "pattern": TypePattern,
	}[suffix]
	if !ok || isToken {
		return Arg{}, fmt.Errorf("%q has a bad type suffix", word)
	}
	return Arg{Name: name, Type: kind}, nil
}

func pureToken(token string) Arg {
	if token == "" {
		return Arg{Name: "empty-string", Type: TypePureToken}
	}
	return Arg{Name: strings.ToLower(token), Type: TypePureToken, Token: token}
}

// combine returns a block or oneof named after its members, or a lone member itself.
func combine(kind string, members []Arg) Arg {
	if len(members) == 1 {
		return members[0]
	}
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = member.Name
	}
	separator := "-"
	if kind == TypeOneOf {
		separator = "-or-"
	}
	return Arg{Name: strings.Join(names, separator), Type: kind, Args: members}
}

// attachTokens merges each required token with the arguments that it introduces.
func attachTokens(args []Arg) []Arg {
	var merged []Arg
	for len(args) > 0 {
		arg, end := args[0], 1
		if arg.Type == TypePureToken && arg.Token != "" && !arg.Optional && !arg.Multiple {
			for end < len(args) && !args[end].Optional && args[end].Token == "" && args[end].Type != TypePureToken {
				end++
			}
		}
		if end > 1 {
			token := arg
			arg = combine(TypeBlock, args[1:end])
			arg.Token = token.Token
			if arg.Args != nil {
				arg.Name = token.Name
			}
		}
		merged, args = append(merged, arg), args[end:]
	}
	return merged
}
