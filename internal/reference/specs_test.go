package reference

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/syntax"
)

// sentence matches one line that starts with a capital and ends with a full stop.
const sentence = `^[A-Z].*\.$`

func TestCommandSpecs(t *testing.T) {
	for command := range commands.Table().All() {
		t.Run(command.FullName, func(t *testing.T) {
			assert.Regexp(t, sentence, command.Summary)
			assert.Regexp(t, `^\d+\.\d+\.\d+$`, command.Since)
			args, err := syntax.Parse(command.Syntax)
			require.NoError(t, err)
			assert.Equal(t, impliedArity(command, args), command.Arity, "the arity of %q", command.Syntax)
		})
	}
}

func TestSettingDocs(t *testing.T) {
	for _, setting := range config.Settings() {
		assert.Regexp(t, sentence, setting.Doc, setting.Name)
	}
}

// impliedArity returns the arity that a command with these arguments must declare.
func impliedArity(command *engine.Command, args []syntax.Arg) int {
	call := wordsInAll(args)
	call.least++ // Its name.
	if command.FullName != command.Name || command.Run == nil {
		call.least++ // Its parent's name, or that of the subcommand it cannot do without.
	}
	ignoresExtras := command.FullName == "quit" // As in Redis.
	if call.varies || command.Subcommands != nil || ignoresExtras {
		return -call.least
	}
	return call.least
}

// A wordCount is how many words some arguments take.
type wordCount struct {
	least  int
	varies bool
}

func wordsInAll(args []syntax.Arg) (sum wordCount) {
	for _, arg := range args {
		count := wordsIn(arg)
		sum = wordCount{sum.least + count.least, sum.varies || count.varies}
	}
	return sum
}

func wordsInOneOf(args []syntax.Arg) wordCount {
	fewest := wordsIn(args[0])
	for _, arg := range args[1:] {
		count := wordsIn(arg)
		fewest = wordCount{min(fewest.least, count.least), fewest.varies || count != fewest}
	}
	return fewest
}

func wordsIn(arg syntax.Arg) wordCount {
	count := wordCount{least: 1}
	switch {
	case arg.Optional:
		return wordCount{varies: true}
	case arg.Type == syntax.TypeBlock:
		count = wordsInAll(arg.Args)
	case arg.Type == syntax.TypeOneOf:
		count = wordsInOneOf(arg.Args)
	}
	if arg.Token != "" && arg.Type != syntax.TypePureToken {
		count.least++
	}
	count.varies = count.varies || arg.Multiple
	return count
}
