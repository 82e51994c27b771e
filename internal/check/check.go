// Package check is "miniredisd check", which verifies a saved file and says what it holds.
//
// It loads the file as a server would, into an engine that has no clients. So what passes here
// will start there, and checking takes as much memory as serving.
package check

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/script"
	"miniredisd/internal/vfs"
	"miniredisd/persist/aof"
	"miniredisd/persist/rdb"
)

const manifestSuffix = ".manifest"

var errUsage = errors.New("usage: miniredisd check FILE [--fix], where FILE is an RDB, or an AOF's folder, manifest or only file")

// Run checks the file that args name, and reports to out. It returns an error unless the file is
// sound, or has been made so.
func Run(args []string, out io.Writer) error {
	paths := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--fix" })
	if len(paths) != 1 || strings.HasPrefix(paths[0], "--") {
		return errUsage
	}
	path, err := locate(paths[0])
	if err != nil {
		return err
	}

	c := newChecker()
	defer c.engine.Close()
	if filepath.Ext(path) == ".rdb" {
		err = c.checkRDB(path)
	} else {
		err = c.checkAOF(path, len(paths) < len(args))
	}
	if err == nil {
		c.report.WriteString("\n")
		summarise(&c.report, c.engine.Keyspace, c.now.Expiry)
		if libraries, functions := c.functions().Len(); libraries > 0 {
			fmt.Fprintf(&c.report, "\nlibraries: %d, functions: %d\n", libraries, functions)
		}
	}
	_, writeErr := io.WriteString(out, c.report.String())
	return errors.Join(err, writeErr)
}

// locate returns a file's path as it is, and a folder's manifest.
func locate(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return path, err
	}
	names, err := vfs.OS{}.List(path)
	if err != nil {
		return "", err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return filepath.Ext(name) != manifestSuffix })
	if len(names) != 1 {
		return "", fmt.Errorf("%s holds %d manifests, so name the file to check", path, len(names))
	}
	return filepath.Join(path, names[0]), nil
}

// A checker is an aof.Visitor that loads what it is shown.
type checker struct {
	engine   *engine.Engine
	now      clock.Reading
	report   strings.Builder
	replayer *engine.Replayer
	commands int
	refused  bool // A command was well formed, but could not be run.
}

func newChecker() *checker {
	settings := config.Default()
	settings.Databases = 1 << 16 // The file does not say how many its server had.
	return &checker{now: clock.System{}.Read(), engine: engine.New(engine.Options{
		Config: settings, Commands: commands.Table(), Logger: slog.New(slog.DiscardHandler), Clock: clock.System{}, Arena: arena.New(),
	})}
}

func (c *checker) functions() (all *script.Libraries) {
	c.engine.Locked(func(ctx *engine.Ctx) { all = script.Of(ctx).Functions() })
	return all
}

func (c *checker) Begin(path string, size int64) {
	fmt.Fprintf(&c.report, "%s: %d bytes\n", path, size)
	c.replayer = c.engine.NewReplayer()
}

func (c *checker) Snapshot(r *bufio.Reader) error {
	summary, err := rdb.Load(r, c.engine.Keyspace, rdb.LoadOptions{
		Config: c.engine.Config(), Now: c.now, KeepExpired: true, Library: c.functions().LoadStored(c.engine.Logger),
	})
	if err != nil {
		return err
	}
	checksum := "a correct checksum"
	if !summary.Checked {
		checksum = "no checksum"
	}
	fmt.Fprintf(&c.report, "  a snapshot in RDB version %d, with %s\n", summary.Version, checksum)
	return nil
}

func (c *checker) Command(_ int64, args [][]byte) error {
	err := c.replayer.Run(args)
	if c.refused = err != nil; err == nil {
		c.commands++
	}
	return err
}

func (c *checker) checkRDB(path string) error {
	file, err := vfs.OS{}.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // It is only read.
	size, err := file.Size()
	if err != nil {
		return err
	}
	c.Begin(path, size)
	if err := c.Snapshot(bufio.NewReaderSize(file, 256<<10)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	c.report.WriteString("It is sound.\n")
	return nil
}

// claim takes the lock that a server holds on an AOF, which lies beside its folder.
func claim(path string) (io.Closer, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if name, isManifest := strings.CutSuffix(filepath.Base(path), manifestSuffix); isManifest {
		return vfs.OS{}.Lock(dir + "." + name)
	}
	if manifest, err := locate(dir); err == nil { // Cutting one of its files could leave a gap.
		return nil, fmt.Errorf("it may be one of several files, so name %s", manifest)
	}
	return vfs.OS{}.Lock(path) // A server moves a lone file into a folder before it appends to it.
}

func (c *checker) checkAOF(path string, fix bool) error {
	if fix {
		lock, err := claim(path)
		if err != nil {
			return fmt.Errorf("cannot fix %s: %w", path, err)
		}
		defer func() { _ = lock.Close() }() // It ends with the process anyway.
	}
	folder, err := aof.At(vfs.OS{}, path)
	if err != nil {
		return err
	}

	var damage *aof.Damage
	switch err := folder.Replay(c); {
	case err == nil:
		fmt.Fprintf(&c.report, "It is sound. Commands: %d.\n", c.commands)
		return nil
	case !errors.As(err, &damage) || damage.Sound < 0:
		return err
	case c.refused:
		return fmt.Errorf("%w\nThe command is well formed, so --fix does not cut it: the server that wrote it may still load it", err)
	case !fix:
		return fmt.Errorf("%w\n--fix would drop all from offset %d of that file on, and keep a copy", err, damage.Sound)
	}
	fmt.Fprintln(&c.report, damage)
	copies, err := folder.Repair(damage)
	for _, path := range copies {
		fmt.Fprintf(&c.report, "An original is kept as %s\n", path)
	}
	if err == nil {
		fmt.Fprintf(&c.report, "It is cut at offset %d, and sound now. Commands: %d.\n", damage.Sound, c.commands)
	}
	return err
}
