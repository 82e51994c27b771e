package config

import "math"

// Encodings are the thresholds at which values change their layout.
type Encodings struct {
	HashMaxListpackEntries int
	HashMaxListpackValue   int64
	ListMaxListpackSize    int
	ListCompressDepth      int
	SetMaxIntsetEntries    int
	SetMaxListpackEntries  int
	SetMaxListpackValue    int
	ZSetMaxListpackEntries int
	ZSetMaxListpackValue   int64
	HLLSparseMaxBytes      int64
	StreamNodeMaxBytes     int64
	StreamNodeMaxEntries   int

	// ListPackedThreshold, unless zero, is the length from which an element of a large list gets
	// a node to itself. It is no setting: only DEBUG changes it.
	ListPackedThreshold int
}

func (e *Encodings) settings() table {
	count := func(field *int) value { return integer(field, 0, math.MaxInt64) }
	return table{
		{
			Name: "hash-max-listpack-entries", OldNames: []string{"hash-max-ziplist-entries"}, Default: "512",
			Doc:   "The most fields in a hash that is a listpack.",
			value: count(&e.HashMaxListpackEntries),
		},
		{
			Name: "hash-max-listpack-value", OldNames: []string{"hash-max-ziplist-value"}, Default: "64",
			Doc:   "The longest field or value in a hash that is a listpack.",
			value: memory(&e.HashMaxListpackValue, 0),
		},
		{
			Name: "list-max-listpack-size", OldNames: []string{"list-max-ziplist-size"}, Default: "-2",
			Doc:   "The size of one node of a list: a number of elements, or -1 to -5 for 4, 8, 16, 32 or 64 KB.",
			value: integer(&e.ListMaxListpackSize, math.MinInt32, math.MaxInt32),
		},
		{
			Name: "list-compress-depth", Default: "0",
			Doc:   "Compress the nodes of a list but for this many at each end; 0 compresses none.",
			value: integer(&e.ListCompressDepth, 0, math.MaxInt32),
		},
		{
			Name: "set-max-intset-entries", Default: "512",
			Doc:   "The most members in a set that is an intset.",
			value: count(&e.SetMaxIntsetEntries),
		},
		{
			Name: "set-max-listpack-entries", Default: "128",
			Doc:   "The most members in a set that is a listpack.",
			value: count(&e.SetMaxListpackEntries),
		},
		{
			Name: "set-max-listpack-value", Default: "64",
			Doc:   "The longest member in a set that is a listpack.",
			value: count(&e.SetMaxListpackValue),
		},
		{
			Name: "zset-max-listpack-entries", OldNames: []string{"zset-max-ziplist-entries"}, Default: "128",
			Doc:   "The most members in a sorted set that is a listpack.",
			value: count(&e.ZSetMaxListpackEntries),
		},
		{
			Name: "zset-max-listpack-value", OldNames: []string{"zset-max-ziplist-value"}, Default: "64",
			Doc:   "The longest member in a sorted set that is a listpack.",
			value: memory(&e.ZSetMaxListpackValue, 0),
		},
		{
			Name: "hll-sparse-max-bytes", Default: "3000",
			Doc:   "The size past which a HyperLogLog turns from sparse to dense.",
			value: memory(&e.HLLSparseMaxBytes, 0),
		},
		{
			Name: "stream-node-max-bytes", Default: "4096",
			Doc:   "The size of one node of a stream; 0 is no limit.",
			value: memory(&e.StreamNodeMaxBytes, 0),
		},
		{
			Name: "stream-node-max-entries", Default: "100",
			Doc:   "The most entries in one node of a stream; 0 is no limit.",
			value: count(&e.StreamNodeMaxEntries),
		},
	}
}
