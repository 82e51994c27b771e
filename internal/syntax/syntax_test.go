package syntax

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shape writes a tree compactly: TOKEN=argument, {block}, (one|of), and after
// an argument ? if optional, + if multiple and ++ if its token repeats too.
func shape(args []Arg, separator string) string {
	parts := make([]string, len(args))
	for i, arg := range args {
		s := arg.Name + ":" + arg.Type
		switch arg.Type {
		case TypeString, arg.Name:
			s = arg.Name
		case TypeBlock:
			s = "{" + shape(arg.Args, " ") + "}"
		case TypeOneOf:
			s = "(" + shape(arg.Args, "|") + ")"
		}
		if arg.Type == TypePureToken {
			s = arg.Token
		} else if arg.Token != "" {
			s = arg.Token + "=" + s
		}
		if arg.Multiple {
			s += "+"
		}
		if arg.MultipleToken {
			s += "+"
		}
		if arg.Optional {
			s += "?"
		}
		parts[i] = s
	}
	return strings.Join(parts, separator)
}

func TestShapes(t *testing.T) {
	for _, test := range []struct{ command, syntax, want string }{
		{"TIME", "", ""},
		{"DEL", "key [key ...]", "key+"},
		{"EVAL", "script numkeys:int [key [key ...]] [arg [arg ...]]", "script numkeys:integer key+? arg+?"},
		{"LMOVE", "source:key destination:key <LEFT | RIGHT>", "source:key destination:key (LEFT|RIGHT)"},
		{"ZUNION", "[WEIGHTS weight:double [weight ...]] [AGGREGATE <SUM | MIN>]", "WEIGHTS=weight:double+? AGGREGATE=(SUM|MIN)?"},
		{"MIGRATE", `<key | ""> [AUTH password | AUTH2 username password]`, "(key|) (AUTH=password|AUTH2={username password})?"},
		{"XREAD", "[COUNT count:int] STREAMS key [key ...] id [id ...]", "COUNT=count:integer? STREAMS={key+ id+}"},
		{"HEXPIRE", "key [NX | XX] FIELDS numfields:int field [field ...]", "key (NX|XX)? FIELDS={numfields:integer field+}"},
		{"ZADD", "key [CH] score:double member [score member ...]", "key CH? {score:double member}+"},
		{"BITFIELD_RO", "key [GET encoding offset:int [GET encoding offset ...]]", "key GET={encoding offset:integer}++?"},
		{"CLIENT KILL", "<[ID id] | [USER name]> [<[ID id] | [USER name]> ...]", "(ID=id?|USER=name?)+"},
		{
			"HELLO", "[protover:int [AUTH username password] [SETNAME clientname]]",
			"{protover:integer AUTH={username password}? SETNAME=clientname?}?",
		},
		{
			"SORT", "key [LIMIT offset:int count:int] [GET pattern:pattern [GET pattern ...]]",
			"key LIMIT={offset:integer count:integer}? GET=pattern++?",
		},
		{
			"XADD", `key [<MAXLEN | MINID> ["=" | "~"] threshold [LIMIT count:int]] <"*" | id> field value [field value ...]`,
			"key {(MAXLEN|MINID) (=|~)? threshold LIMIT=count:integer?}? (*|id) {field value}+",
		},
		{
			"GEOSEARCH", "<BYRADIUS radius <M | KM> | BYBOX width height <M | KM>> [COUNT count [ANY]]",
			"(BYRADIUS={radius (M|KM)}|BYBOX={width height (M|KM)}) {COUNT=count ANY?}?",
		},
		{
			"BITFIELD", "key [<GET type at | [OVERFLOW <WRAP | SAT>] <SET type at value | INCRBY type at by>> ...]",
			"key (GET={type at}|{OVERFLOW=(WRAP|SAT)? (SET={type at value}|INCRBY={type at by})})+?",
		},
	} {
		args, err := Parse(test.syntax)
		require.NoError(t, err, test.command)
		assert.Equal(t, test.want, shape(args, " "), test.command)
	}
}

func TestNames(t *testing.T) {
	args, err := Parse("[EXAT at:time | KEEPTTL] LIMIT a b")
	require.NoError(t, err)
	assert.Equal(t, []Arg{
		{Name: "at-or-keepttl", Type: "oneof", Optional: true, Args: []Arg{
			{Name: "at", Type: "unix-time", Token: "EXAT"},
			{Name: "keepttl", Type: "pure-token", Token: "KEEPTTL"},
		}},
		{Name: "limit", Type: "block", Token: "LIMIT", Args: []Arg{{Name: "a", Type: "string"}, {Name: "b", Type: "string"}}},
	}, args)
}

func TestMistakesAreErrors(t *testing.T) {
	for _, s := range []string{
		"[a", "a]", "<a]", "[]", "[a |]", "a | b", "a ...", "key [keys ...]", "key [key...]",
		"a:integer", "NX:int", ":int", "*", `"a`,
	} {
		_, err := Parse(s)
		assert.Error(t, err, s)
	}
}

func TestPlain(t *testing.T) {
	assert.Equal(t, `a b [= | ""] c d e`, Plain(`a:key b:int ["=" | ""] c:double d:time e:pattern`))
}

func checkTree(t *testing.T, args []Arg) {
	for _, arg := range args {
		require.NotEmpty(t, arg.Name)
		require.Equal(t, arg.Type == TypeBlock || arg.Type == TypeOneOf, len(arg.Args) > 1)
		require.True(t, !arg.MultipleToken || arg.Multiple && arg.Token != "")
		checkTree(t, arg.Args)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`key [<A | "~"> ...] [GET a:int b [GET a b ...]]`)
	f.Fuzz(func(t *testing.T, s string) {
		if args, err := Parse(s); err == nil {
			checkTree(t, args)
		}
	})
}
