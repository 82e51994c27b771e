// Package commands gathers the families of commands, one to a subpackage, into the table that
// servers run.
package commands

import (
	"sync"

	"miniredisd/internal/commands/access"
	"miniredisd/internal/commands/admin"
	"miniredisd/internal/commands/bitmaps"
	"miniredisd/internal/commands/blooms"
	"miniredisd/internal/commands/connection"
	"miniredisd/internal/commands/debug"
	"miniredisd/internal/commands/dumping"
	"miniredisd/internal/commands/geos"
	"miniredisd/internal/commands/hashes"
	"miniredisd/internal/commands/hlls"
	"miniredisd/internal/commands/keys"
	"miniredisd/internal/commands/lists"
	"miniredisd/internal/commands/messaging"
	"miniredisd/internal/commands/monitoring"
	"miniredisd/internal/commands/saving"
	"miniredisd/internal/commands/scripting"
	"miniredisd/internal/commands/sets"
	"miniredisd/internal/commands/sorting"
	"miniredisd/internal/commands/str"
	"miniredisd/internal/commands/streams"
	"miniredisd/internal/commands/testmode"
	"miniredisd/internal/commands/throttle"
	"miniredisd/internal/commands/transactions"
	"miniredisd/internal/commands/zsets"
	"miniredisd/internal/engine"
)

// Table returns every command. It is built once, since a test may start thousands of servers.
func Table() *engine.Table { return table() }

var table = sync.OnceValue(func() *engine.Table {
	return engine.NewTable(
		str.Family(),
		keys.Family(),
		lists.Family(),
		hashes.Family(),
		sets.Family(),
		zsets.Family(),
		streams.Family(),
		geos.Family(),
		bitmaps.Family(),
		hlls.Family(),
		blooms.Family(),
		throttle.Family(),
		sorting.Family(),
		dumping.Family(),
		debug.Family(),
		testmode.Family(),
		transactions.Family(),
		messaging.Family(),
		scripting.Family(),
		connection.Family(),
		admin.Family(),
		monitoring.Family(),
		access.Family(),
		saving.Family(),
		saving.WaitFamily(),
	)
})
