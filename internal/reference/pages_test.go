package reference

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/syntax"
)

var update = flag.Bool("update", false, "rewrite the pages")

func TestPagesAreCurrent(t *testing.T) {
	const notice = "<!-- Written by \"make docs\" from the declarations in the code. Edit those. -->\n\n"
	for name, page := range map[string]string{"commands.md": commandsPage(), "configuration.md": configurationPage()} {
		path := filepath.Join("..", "..", "docs", name)
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(notice+page), 0o644))
		}
		saved, err := os.ReadFile(path)
		require.NoError(t, err)
		// Git on Windows may check text out with CRLF.
		assert.Equal(t, notice+page, strings.ReplaceAll(string(saved), "\r\n", "\n"), `docs/%s is stale: run "make docs"`, name)
	}
}

// row returns a line of a Markdown table, where a bar would end a cell even inside a code span.
func row(cells ...string) string {
	line := "|"
	for _, cell := range cells {
		line += " " + strings.ReplaceAll(cell, "|", `\|`) + " |"
	}
	return line + "\n"
}

func header(cells ...string) string {
	return row(cells...) + strings.Repeat("|---", len(cells)) + "|\n"
}

func code(text string) string { return "`" + text + "`" }

// prose keeps Markdown from taking plain text for markup.
func prose(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`, "`", "\\`").Replace(text)
}

func commandsPage() string {
	groups := map[string]string{}
	for command := range commands.Table().All() {
		if command.Run == nil {
			continue // Only its subcommands can be called.
		}
		name := strings.ToUpper(strings.ReplaceAll(command.FullName, "|", " "))
		call := strings.TrimSpace(name + " " + syntax.Plain(command.Syntax))
		groups[command.Group] += row(code(call), prose(command.Summary))
	}

	page := "# Commands\n\n" +
		"Every command that miniredisd has, under the group that `COMMAND DOCS` gives it. They answer as in\n" +
		"Redis 8.8, apart from the differences in [Compatibility](compatibility.md).\n\n" +
		"Words in capitals are typed as they stand, in any case. `[a]` is optional, `a | b` is a choice, and\n" +
		"`...` repeats what comes before it.\n"
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		page += fmt.Sprintf("\n## %s\n\n", strings.ToUpper(group[:1])+group[1:]) + header("Command", "Summary") + groups[group]
	}
	return page
}

func configurationPage() string {
	page := "# Configuration\n\n" +
		"Give settings in a redis.conf, as flags, or both, as to redis-server. Where one repeats, the later wins.\n\n" +
		"```sh\nbin/miniredisd redis.conf --port 6380 --client-output-buffer-limit normal 2gb 0 0\n```\n\n" +
		"A line of the file is a name and its words, which may be quoted. A comment needs a line of its own.\n" +
		"`include` reads another file, or all that match a pattern, starting from `dir`. A flag takes the words up to\n" +
		"the next flag. Sizes take the units `kb`, `mb` and `gb` (powers of 1024) or `k`, `m` and `g` (of 1000).\n\n" +
		"Redis's and Valkey's other settings, such as `lazyfree-lazy-expire`, are accepted and named in one line of the\n" +
		"log. The start stops at an unknown name, and at a setting that would guard data or access if it could be\n" +
		"honoured, such as `replicaof`, `cluster-enabled yes` or `loadmodule`.\n\n" +
		"`CONFIG GET` reads the settings below, and `CONFIG SET` changes those marked. `CONFIG REWRITE` saves the\n" +
		"changes, users included, and leaves the file's other lines as they are. What the server works out as it starts,\n" +
		"such as an `auto` port or a lowered `maxclients`, is not saved. The file must be an ordinary one, not a pipe.\n\n" +
		header("Setting", "Default", "CONFIG SET", "Meaning")
	for _, setting := range config.Settings() {
		names := code(setting.Name)
		for _, old := range setting.OldNames {
			names += ", " + code(old)
		}
		changeable := "no"
		switch setting.Access {
		case config.Mutable:
			changeable = "yes"
		case config.Protected:
			changeable = "with `enable-protected-configs`"
		}
		page += row(names, code(cmp.Or(setting.Default, `""`)), changeable, prose(setting.Doc))
	}
	return page
}
