// Package commands gathers the families of commands, one to a subpackage, into the table that
// servers run.
package commands

import (
	"sync"

	"miniredisd/internal/commands/admin"
	"miniredisd/internal/commands/connection"
	"miniredisd/internal/commands/keys"
	"miniredisd/internal/commands/str"
	"miniredisd/internal/engine"
)

// Table returns every command. It is built once, since a test may start thousands of servers.
func Table() *engine.Table { return table() }

var table = sync.OnceValue(func() *engine.Table {
	return engine.NewTable(
		str.Family(),
		keys.Family(),
		connection.Family(),
		admin.Family(),
	)
})
