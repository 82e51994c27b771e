package acl

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/spec"
)

func newTestDirectory() *Directory {
	configGet := &Command{ID: 0, Name: "config|get", Categories: spec.CatAdmin}
	catalog := Catalog{}
	for _, command := range []*Command{
		configGet,
		{ID: 1, Name: "config", Subcommands: []*Command{configGet}},
		{ID: 2, Name: "get", Categories: spec.CatRead, Keys: spec.Key(1, spec.RO|spec.Access)},
		{ID: 3, Name: "set", Categories: spec.CatWrite, Keys: spec.Key(1, spec.OW|spec.Update)},
		{ID: 4, Name: "subscribe", Flags: spec.PubSub, Categories: spec.CatPubSub},
		{ID: 5, Name: "select"},
	} {
		catalog[command.Name] = command
	}
	return NewDirectory(catalog)
}

func load(d *Directory, text string) error {
	definitions, err := ParseFile("users.acl", text)
	if err != nil {
		return err
	}
	return d.Replace(definitions, OnePassword("fallback"))
}

// Any rules either change nothing, or give a user whom the saved file gives back with the same rights.
func FuzzRules(f *testing.F) {
	for _, seed := range []string{
		"on,>p,~a*,%R~b,%W~b,&c,+@all,-get,+get|a",
		"(+get,~a),(%W~* +set),+config,-config|get,+select|0,-select",
		"%RW~*,~a,~,&,nopass,skip-sanitize-payload",
		"(~a) +get)", "+select|a b", "+get|a,+@read,-@read", "(&a,clearselectors,reset",
	} {
		f.Add(seed, "a", false)
	}
	f.Fuzz(func(t *testing.T, rules, arg string, allChannels bool) {
		d, reloaded := newTestDirectory(), newTestDirectory()
		d.AllChannelsByDefault, reloaded.AllChannelsByDefault = allChannels, !allChannels
		require.NoError(t, d.Set("u", []string{"~old", "+select|1"}))
		before := d.File()
		if d.Set("u", strings.Split(rules, ",")) != nil {
			require.Equal(t, before, d.File())
		}
		require.NoError(t, load(reloaded, d.File()))
		require.Equal(t, d.File(), reloaded.File())
		for _, command := range d.catalog {
			args := [][]byte{[]byte(command.Name), []byte(arg)}
			require.Equal(t, d.User("u").Check(command, args), reloaded.User("u").Check(command, args), command.Name)
		}
	})
}

func FuzzFile(f *testing.F) {
	f.Add("\uFEFF# users\r\nuser a on >p (~a +get)\n\nuser default off")
	f.Fuzz(func(t *testing.T, text string) {
		d := newTestDirectory()
		if before := d.File(); load(d, text) != nil {
			require.Equal(t, before, d.File())
		}
		require.NoError(t, load(newTestDirectory(), d.File()))
	})
}

func TestAFileLoadsHoweverItWasSaved(t *testing.T) {
	const clean = "user default off\nuser app on >\"sé'cret ~app:* +get (~log +set)\n"
	want := newTestDirectory()
	require.NoError(t, load(want, clean))
	require.NotNil(t, want.Authenticate([]byte("app"), []byte("\"sé'cret")))
	for name, text := range map[string]string{
		"byte order mark": "\uFEFF" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll("# users\n"+clean, "\n", "\r"),
		"tabs":            strings.ReplaceAll(clean, " ", "\t "),
		"comments":        "\uFEFF# it's ours\n\n \t\n  #user x\n" + clean,
		"capitals":        strings.ReplaceAll(clean, "user", "USER"),
		"no last newline": strings.TrimSpace(clean),
	} {
		d := newTestDirectory()
		require.NoError(t, load(d, text), name)
		assert.Equal(t, want.File(), d.File(), name)
	}
}

func TestABadFileChangesNothingAndSaysWhy(t *testing.T) {
	for line, want := range map[string]string{
		">secret":                  "should start with user keyword followed by the username",
		"user":                     "should start with user keyword followed by the username",
		"u\x00s\x00e\x00r\x00":     "has a zero byte: save the file as UTF-8",
		"user a":                   "Duplicate user 'a' found",
		"user b on # the reader":   "a comment needs a line of its own",
		"user b >secret +nosuch":   "rule '+nosuch' of user 'b': Unknown command or category name in ACL",
		"user b onn":               "rule 'onn' of user 'b': Syntax error",
		"user b >my secret":        "rule 2 of user 'b': Syntax error",
		"user b (+get >secret ~a)": "rule 3 of user 'b': Syntax error",
		"user b (>secret)":         "rule '(>...' of user 'b': Syntax error",
		"user b (+get":             "rule '(+get' of user 'b': Unmatched parenthesis in acl selector",
	} {
		d := newTestDirectory()
		before := d.File()
		require.EqualError(t, load(d, "user a on\r\n\r\n"+line), "users.acl:3: "+want)
		assert.Equal(t, before, d.File())
	}
}

func TestAFileWithoutTheDefaultUserLeavesItsPassword(t *testing.T) {
	d := newTestDirectory()
	require.NoError(t, load(d, "user a on"))
	assert.Nil(t, d.Authenticate([]byte(DefaultUser), []byte("")))
	assert.Same(t, d.Default(), d.Authenticate([]byte(DefaultUser), []byte("fallback")))
}

func TestTheLogGroupsOnlyRecentDenialsAndKeepsToItsLength(t *testing.T) {
	var log Log
	a, b := Event{Object: "a"}, Event{Object: "b"}
	log.Add(a, "", 0, 2)
	log.Add(b, "", 1, 2)
	log.Add(a, "", 2, 2)
	log.Add(a, "", 3+groupMillis, 2)
	assert.Equal(t, []Entry{
		{Event: a, ID: 2, Count: 1, Created: 3 + groupMillis, Updated: 3 + groupMillis},
		{Event: a, ID: 0, Count: 2, Created: 0, Updated: 2},
	}, log.Latest(10))
}
