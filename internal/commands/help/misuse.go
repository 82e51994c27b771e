package help

import (
	"fmt"
	"strings"

	"miniredisd/internal/engine"
)

// Misuse returns the error for a subcommand whose arguments make no sense, which points to HELP.
func Misuse(c *engine.Ctx) error {
	return fmt.Errorf("ERR unknown subcommand or wrong number of arguments for '%.128s'. Try %s HELP.",
		engine.Shown(c.Arg(1)), strings.ToUpper(string(c.Arg(0))))
}
