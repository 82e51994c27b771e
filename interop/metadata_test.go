package interop

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A tree is a RESP3 reply: a scalar, a list or a map.
type tree struct {
	text   string
	items  []tree
	fields map[string]tree
}

func toTree(reply any) tree {
	var result tree
	switch reply := reply.(type) {
	case []any:
		for _, item := range reply {
			result.items = append(result.items, toTree(item))
		}
	case map[any]any:
		result.fields = map[string]tree{}
		for key, value := range reply {
			result.fields[fmt.Sprint(key)] = toTree(value)
		}
	default:
		result.text = fmt.Sprint(reply)
	}
	return result
}

func (t tree) String() string {
	switch {
	case t.fields != nil:
		return strings.TrimPrefix(fmt.Sprint(t.fields), "map")
	case t.text != "":
		return t.text
	default:
		return fmt.Sprint(t.items)
	}
}

// describe returns the facts that a server gives about each command and subcommand. Summaries and
// notes are left out, since ours are in our own words.
func describe(t *testing.T, client *redis.Client) map[string]map[string]string {
	t.Helper()
	infos, err := client.Do(t.Context(), "COMMAND").Result()
	require.NoError(t, err)
	docs, err := client.Do(t.Context(), "COMMAND", "DOCS").Result()
	require.NoError(t, err)

	commands := map[string]map[string]string{}
	var add func(infos, docs tree)
	add = func(infos, docs tree) {
		for _, info := range infos.items {
			require.Len(t, info.items, 10)
			name, keySpecs, subcommands := info.items[0].text, info.items[8], info.items[9]
			for _, spec := range keySpecs.items {
				delete(spec.fields, "notes")
			}
			doc := docs.fields[name].fields
			facts := map[string]string{"group": doc["group"].text, "since": doc["since"].text}
			for i, fact := range []string{"arity", "flags", "first key", "last key", "step", "categories", "tips", "key specs"} {
				facts[fact] = info.items[i+1].String()
			}
			commands[name] = facts
			add(subcommands, doc["subcommands"])
		}
	}
	add(toTree(infos), toTree(docs))
	return commands
}

func TestCommandMetadataMatchesRedis(t *testing.T) {
	client := startServer(t).client(t, 3)
	ours := describe(t, client)
	theirs := describe(t, startProgram(t, tool(t, "redis-server")).client(t, 3))

	names, err := client.CommandList(t.Context(), nil).Result()
	require.NoError(t, err)
	require.Subset(t, names, []string{"get", "config|get"})
	require.ElementsMatch(t, names, slices.Collect(maps.Keys(ours)))

	for _, name := range distinct(names) {
		if group := ours[name]["group"]; group == "bf" || group == "cell" {
			continue // In Redis these come from modules.
		}
		if parent, _, _ := strings.Cut(name, "|"); parent == "testing" {
			continue // It is our own.
		}
		if !assert.NotNil(t, theirs[name], "Redis has no %s", name) {
			continue
		}
		for fact, want := range theirs[name] {
			if got := ours[name][fact]; got != want {
				t.Errorf("%s: %s is %s, but Redis says %s", name, fact, got, want)
			}
		}
	}
}
