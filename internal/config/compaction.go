package config

// Compaction says when sparse pages are emptied in the background.
type Compaction struct {
	ActiveDefrag      bool
	DefragIgnoreBytes int64
	DefragThreshold   int // percent of the memory in use
	DefragCycleMax    int // percent of the time
}

func (c *Compaction) settings() table {
	return table{
		{
			Name: "activedefrag", Default: "yes",
			Doc:   "Whether to move data off sparse pages in the background, and return those to the system.",
			value: boolean(&c.ActiveDefrag),
		},
		{
			Name: "active-defrag-ignore-bytes", Default: "2mb",
			Doc:   "The least memory that compaction must stand to gain before it starts.",
			value: memory(&c.DefragIgnoreBytes, 1),
		},
		{
			Name: "active-defrag-threshold-lower", Default: "10",
			Doc:   "The least that it must stand to gain, as a percentage of the memory in use.",
			value: integer(&c.DefragThreshold, 0, 1000),
		},
		{
			Name: "active-defrag-cycle-max", Default: "25",
			Doc:   "The most of the server's time that background compaction may take, as a percentage.",
			value: integer(&c.DefragCycleMax, 1, 99),
		},
	}
}
