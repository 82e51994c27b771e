package acl

import (
	"slices"
	"strings"
)

// A hardened file takes away commands whether or not they are used, so a rule may name one that only
// Redis or Valkey has. It has nothing to act on, but is kept and saved, and so holds on a server that
// has the command. Any other unknown name is a slip.

const absentCommands = `
	asking failover migrate psync readonly readwrite replconf replicaof restore-asking role slaveof sync trimslots
	delex delifeq digest increx lolwut msetex xackdel xcfgset xdelex xidmprecord xnack
	client|capa client|import-source script|show
	commandlog commandlog|get commandlog|help commandlog|len commandlog|reset
	hotkeys hotkeys|get hotkeys|help hotkeys|reset hotkeys|start hotkeys|stop
	module module|help module|list module|load module|loadex module|unload

	arcount ardel ardelrange arget argetrange argrep arinfo arinsert arlastitems arlen armget armset arnext arop
	arring arscan arseek arset
	vadd vcard vdim vemb vgetattr vinfo vismember vlinks vrandmember vrange vrem vsetattr vsim

	cluster clusterscan cluster|addslots cluster|addslotsrange cluster|bumpepoch cluster|cancelslotmigrations
	cluster|count-failure-reports cluster|countkeysinslot cluster|delslots cluster|delslotsrange cluster|failover
	cluster|flushslot cluster|flushslots cluster|forget cluster|getkeysinslot cluster|getslotmigrations cluster|help
	cluster|info cluster|keyslot cluster|links cluster|meet cluster|migrateslots cluster|migration cluster|myid
	cluster|myshardid cluster|nodes cluster|replicas cluster|replicate cluster|reset cluster|saveconfig
	cluster|set-config-epoch cluster|setslot cluster|shards cluster|slaves cluster|slot-stats cluster|slots
	cluster|syncslots`

// modulePrefix returns how the commands' names start in a category that one of Redis's modules adds,
// or "" for any other.
func modulePrefix(category string) string {
	return map[string]string{
		"bloom": "bf.", "cuckoo": "cf.", "cms": "cms.", "topk": "topk.", "tdigest": "tdigest.",
		"json": "json.", "search": "ft.", "timeseries": "ts.",
	}[category]
}

// Absent reports whether a name, in any case, is that of a command or subcommand that only Redis or
// Valkey has. Those of a module that is missing altogether are known by their prefix.
func Absent(name string) bool {
	name = Lower(name)
	if module, _, found := strings.Cut(name, "."); found {
		return slices.Contains([]string{"cf", "cms", "topk", "tdigest", "json", "ft", "ts"}, module) && fitsInWord(name)
	}
	return slices.Contains(strings.Fields(absentCommands), name)
}
