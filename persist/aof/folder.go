// Package aof keeps the append-only file: a log of every write, from which the data can be made
// again. It knows commands only as lists of arguments, and snapshots only as bytes.
//
// As in Redis 7, the "file" is a [Folder]:
//
//	appendonlydir/
//	    appendonly.aof.manifest      names the files below, in order
//	    appendonly.aof.4.base.rdb    the base: all the data at one instant
//	    appendonly.aof.4.incr.aof    an incremental file: the writes since, as clients send them
//	    appendonly.aof.5.incr.aof    the next, begun by a rewrite that has not finished
//
// [Folder.Replay] reads it, a [Log] appends to it, and a [Rewrite] replaces it with a shorter one.
// Older versions of Redis kept a single file, which becomes the base when it is first appended to.
//
// Two rules make a crash harmless at any step. The manifest is replaced in one piece, and names
// only files that are safely on the disk. A file is removed only when a manifest without it is
// safely there too.
package aof

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"miniredisd/internal/vfs"
)

const (
	manifestSuffix = ".manifest"
	// A file with this suffix says that the folder lacks a manifest because its first base is
	// still being written, and not because the manifest was lost.
	unfinishedSuffix = ".unfinished"
)

// A Folder is the place of an AOF. It is used by one goroutine at a time.
type Folder struct {
	fs       vfs.FS
	dir      string
	name     string   // What the names of its files start with.
	single   string   // Where the older single file would be.
	manifest manifest // Empty if there is no AOF, or none that has been looked for.
	outside  bool     // The AOF is the single file.
}

// NewFolder returns the AOF called name, in the folder dirName of dir. It reads nothing yet.
func NewFolder(files vfs.FS, dir, dirName, name string) *Folder {
	return &Folder{fs: files, dir: filepath.Join(dir, dirName), name: name, single: filepath.Join(dir, name)}
}

// At returns the AOF that path is the manifest or the only file of, to replay or repair.
func At(files vfs.FS, path string) (*Folder, error) {
	name, isManifest := strings.CutSuffix(filepath.Base(path), manifestSuffix)
	f := &Folder{fs: files, dir: filepath.Dir(path), name: name, single: path}
	if !isManifest {
		f.useSingle()
		return f, nil
	}
	var err error
	f.manifest, err = f.readManifest()
	return f, err
}

// Find looks for the AOF, and reports whether there is one to replay. It changes no file.
func (f *Folder) Find() (found bool, err error) {
	f.manifest, err = f.readManifest()
	switch {
	case err == nil:
		if len(f.manifest) == 1 && f.manifest[0].name == f.name && !f.exists(f.path(f.name)) && f.exists(f.single) {
			f.useSingle() // Its move into the folder was cut short.
		}
		return true, nil
	case !errors.Is(err, fs.ErrNotExist):
		return false, err
	case f.exists(f.single):
		f.useSingle()
		return true, nil
	}
	if parts := f.parts(); len(parts) > 0 && !f.exists(f.path(f.name+unfinishedSuffix)) {
		return false, fmt.Errorf("%s is missing, but its folder holds %s: restore the manifest, or move the folder away",
			f.manifestPath(), parts[0].name)
	}
	return false, nil
}

// Size returns the total length of the files.
func (f *Folder) Size() (total int64, err error) {
	sizes, err := f.sizes()
	for _, size := range sizes {
		total += size
	}
	return total, err
}

func (f *Folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *Folder) manifestPath() string { return f.path(f.name + manifestSuffix) }

func (f *Folder) pathOf(e entry) string {
	if f.outside {
		return f.single
	}
	return f.path(e.name)
}

// exists errs on the side of yes, which leaves the error to whoever opens the file next.
func (f *Folder) exists(path string) bool {
	_, err := f.sizeOf(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (f *Folder) sizeOf(path string) (int64, error) {
	file, err := f.fs.Open(path)
	if err != nil {
		return 0, err
	}
	size, err := file.Size()
	return size, errors.Join(err, file.Close())
}

func (f *Folder) sizes() (sizes []int64, err error) {
	for _, e := range f.manifest {
		size, err := f.sizeOf(f.pathOf(e))
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

func (f *Folder) useSingle() { f.manifest, f.outside = manifest{{f.name, 1, base}}, true }

// moveSingle moves the single file into the folder. The manifest goes first, as in Redis, so that
// either server can finish the move.
func (f *Folder) moveSingle() error {
	if err := f.make(); err != nil {
		return err
	}
	if err := f.writeManifest(f.manifest); err != nil {
		return err
	}
	if err := f.fs.Rename(f.single, f.path(f.name)); err != nil {
		return err
	}
	f.outside = false
	return f.syncNames()
}

func (f *Folder) make() error {
	if err := f.fs.Mkdir(f.dir); err != nil {
		return err
	}
	return f.syncNames()
}

func (f *Folder) syncNames() error {
	if err := f.fs.SyncDir(f.dir); err != nil {
		return err
	}
	return f.fs.SyncDir(filepath.Dir(f.dir))
}

func (f *Folder) readManifest() (manifest, error) {
	file, err := f.fs.Open(f.manifestPath())
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	m, err := parseManifest(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.manifestPath(), err)
	}
	return m, nil
}

func (f *Folder) writeManifest(m manifest) error {
	err := vfs.WriteFile(f.fs, f.manifestPath(), strings.NewReader(string(m.encode())))
	if err == nil {
		f.manifest = m
	}
	return err
}

// parts returns the files in the folder that are named like a base, an incremental file or a draft
// of one, whether or not the manifest lists them.
func (f *Folder) parts() (parts []entry) {
	pattern := regexp.MustCompile(`^\.(\d{1,18})\.(base|incr)\.(rdb|aof)(` + regexp.QuoteMeta(vfs.DraftSuffix) + `)?$`)
	names, _ := f.fs.List(f.dir) // A folder that cannot be read fails at its next use.
	for _, name := range names {
		rest, ours := strings.CutPrefix(name, f.name)
		if match := pattern.FindStringSubmatch(rest); ours && match != nil {
			sequence, _ := strconv.ParseInt(match[1], 10, 64)
			parts = append(parts, entry{name: name, sequence: sequence})
		}
	}
	return parts
}

// createIncremental makes an empty incremental file, with a number that no other file has.
func (f *Folder) createIncremental() (*segment, error) {
	e := entry{sequence: 1, role: incremental}
	for _, other := range slices.Concat(f.manifest, f.parts()) {
		e.sequence = max(e.sequence, other.sequence+1)
	}
	e.name = fmt.Sprintf("%s.%d.incr.aof", f.name, e.sequence)
	file, err := f.fs.Create(f.path(e.name))
	if err != nil {
		return nil, err
	}
	s := &segment{entry: e, file: file}
	if err := errors.Join(file.Sync(), f.fs.SyncDir(f.dir)); err != nil {
		f.discard(s)
		return nil, err
	}
	return s, nil
}

// extend adds an empty incremental file to the AOF.
func (f *Folder) extend() (*segment, error) {
	s, err := f.createIncremental()
	if err != nil {
		return nil, err
	}
	if err := f.writeManifest(append(slices.Clone(f.manifest), s.entry)); err != nil {
		f.discard(s)
		return nil, err
	}
	return s, nil
}

func (f *Folder) discard(s *segment) {
	_ = s.file.Close() // Nothing in it is needed.
	f.removeUnlisted(s.name)
}

// removeUnlisted removes a new file after a failure. It asks the manifest on the disk, which may
// have been replaced in spite of the failure.
func (f *Folder) removeUnlisted(name string) {
	if m, err := f.readManifest(); errors.Is(err, fs.ErrNotExist) || err == nil && !m.lists(name) {
		f.remove(name)
	}
}

// removeDrafts removes the unfinished bases that crashes have left.
func (f *Folder) removeDrafts() {
	for _, part := range f.parts() {
		if strings.HasSuffix(part.name, vfs.DraftSuffix) {
			f.remove(part.name)
		}
	}
}

// remove may fail: the file does no harm, and the next rewrite tries again.
func (f *Folder) remove(name string) { _ = f.fs.Remove(f.path(name)) }
