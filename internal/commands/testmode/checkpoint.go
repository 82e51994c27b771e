package testmode

import (
	"bufio"
	"bytes"
	"fmt"
	"time"

	"miniredisd/internal/clock"
	"miniredisd/internal/engine"
	"miniredisd/internal/script"
	"miniredisd/internal/storage"
	"miniredisd/persist/rdb"
)

// maxCheckpoints stops a suite that takes one in every test before it has filled the memory.
const maxCheckpoints = 1000

func checkpoint(c *engine.Ctx, test *engine.TestMode) error {
	name := string(c.Arg(2))
	if _, replaces := test.Checkpoints[name]; !replaces && len(test.Checkpoints) == maxCheckpoints {
		return fmt.Errorf("ERR there are %d checkpoints already: free some with TESTING FORGET", maxCheckpoints)
	}
	_ = c.FinishSnapshot() // Whoever started it is told.
	var file memoryFile
	// Deadlines are written in expiry time. The test's date could shift them to where no RDB can hold them.
	taken := time.UnixMilli(c.Now.Expiry)
	c.Now.Wall = taken // The clock is read again as the snapshot ends.
	c.StartSnapshot(&file, func(*engine.Ctx, error) {})
	if err := c.FinishSnapshot(); err != nil {
		return fmt.Errorf("ERR cannot take the checkpoint: %w", err)
	}
	test.Checkpoints[name] = engine.Checkpoint{RDB: file.Bytes(), Taken: taken}
	return c.Reply.OK()
}

// A memoryFile is a snapshot.Destination.
type memoryFile struct{ bytes.Buffer }

func (*memoryFile) Commit() error { return nil }
func (*memoryFile) Abort()        {}

func rollback(c *engine.Ctx, test *engine.TestMode) error {
	point, found := test.Checkpoints[string(c.Arg(2))]
	if !found {
		return fmt.Errorf("ERR no such checkpoint '%.128s'", engine.Shown(c.Arg(2)))
	}
	_ = c.FinishSnapshot() // It holds on to the old data. Whoever started it is told.

	// Read as if the date were still the checkpoint's, each deadline is as far off as it was then.
	now := clock.Reading{Wall: point.Taken, Expiry: c.Now.Expiry}
	keys, functions := c.NewKeyspace(), new(script.Libraries)
	options := rdb.LoadOptions{Config: c.Engine.Config(), Now: now, Meter: c.Engine.Meter(), Library: functions.LoadStored(c.Engine.Logger)}
	if _, err := rdb.Load(bufio.NewReader(bytes.NewReader(point.RDB)), keys, options); err != nil {
		keys.Close()
		return fmt.Errorf("ERR cannot load the checkpoint: %w", err)
	}
	c.ReplaceKeyspace(keys)
	script.Of(c).SetFunctions(functions)
	if files, err := storage.Of(c); err == nil {
		if err := files.Replaced(c); err != nil {
			return fmt.Errorf("ERR rolled back, but cannot rewrite the AOF: %w", err)
		}
	}
	c.ReadClock()
	return c.Reply.OK()
}

func forget(c *engine.Ctx, test *engine.TestMode) error {
	_, found := test.Checkpoints[string(c.Arg(2))]
	delete(test.Checkpoints, string(c.Arg(2)))
	return c.Reply.Flag(found)
}
