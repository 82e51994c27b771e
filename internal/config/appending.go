package config

import "math"

// Appending is the settings of the append-only file.
type Appending struct {
	AppendOnly            bool
	AppendFsync           Fsync
	AppendFilename        string
	AppendDirname         string
	AutoRewritePercentage int
	AutoRewriteMinSize    int64
	AOFLoadTruncated      bool
	AOFUseRDBPreamble     bool
}

// Fsync says when the append-only file is synced.
type Fsync string

// The values of appendfsync.
const (
	FsyncEverySecond Fsync = "everysec"
	FsyncAlways      Fsync = "always"
	FsyncNever       Fsync = "no"
)

func (a *Appending) settings() table {
	return table{
		{
			Name: "appendonly", Default: "no",
			Doc:   "Whether every write is logged in the append-only file (AOF), which is then loaded at the start in place of the dump file.",
			value: boolean(&a.AppendOnly),
		},
		{
			Name: "appendfsync", Default: "everysec",
			Doc:   "When the AOF is made safe from a power cut: once a second (everysec), before each reply (always), or when the system sees fit (no).",
			value: choice(&a.AppendFsync, FsyncEverySecond, FsyncAlways, FsyncNever),
		},
		{
			Name: "appendfilename", Default: "appendonly.aof", Access: Immutable,
			Doc:   "What the names of the AOF's files start with.",
			value: fileName(&a.AppendFilename),
		},
		{
			Name: "appenddirname", Default: "appendonlydir", Access: Immutable,
			Doc:   "The folder in dir that holds those files.",
			value: fileName(&a.AppendDirname),
		},
		{
			Name: "auto-aof-rewrite-percentage", Default: "100",
			Doc:   "How much the AOF may grow after a rewrite before it is rewritten again; 0 is without limit.",
			value: integer(&a.AutoRewritePercentage, 0, math.MaxInt32),
		},
		{
			Name: "auto-aof-rewrite-min-size", Default: "64mb",
			Doc:   "The size up to which the AOF is not rewritten for having grown.",
			value: memory(&a.AutoRewriteMinSize, 0),
		},
		{
			Name: "aof-load-truncated", Default: "yes",
			Doc:   "Whether an AOF whose last write was cut short by a crash is loaded without that write; with no, the server does not start.",
			value: boolean(&a.AOFLoadTruncated),
		},
		{
			Name: "aof-use-rdb-preamble", Default: "yes",
			Doc:   "Whether a rewrite stores the data as an RDB; with no, it stores commands, which are larger and slower to load.",
			value: boolean(&a.AOFUseRDBPreamble),
		},
	}
}
