package aof

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"miniredisd/internal/vfs"
)

// A Visitor is handed the contents of an AOF. An error from it ends the replay, as the cause of a
// [Damage].
type Visitor interface {
	// Begin announces the next file, whose commands start in database 0.
	Begin(path string, size int64)
	// Snapshot must read one RDB from r, and no more. Only the first file can start with one.
	Snapshot(r *bufio.Reader) error
	// Command is given a command that starts at offset. The arguments are valid until it returns.
	// It sees no MULTI or EXEC, and what lies between them only if the EXEC is there.
	Command(offset int64, args [][]byte) error
}

// Damage is the place where an AOF stops making sense.
type Damage struct {
	Path   string
	Offset int64
	Cause  error
	// Sound is how much of the file can be kept: all before Offset, less any open transaction. It
	// is negative if the damage is in a snapshot, which cannot be cut.
	Sound int64
	// Torn means that this is only the unfinished end that a crash leaves, and nothing follows it.
	Torn bool
}

func (d *Damage) Error() string {
	if d.Sound < 0 { // The snapshot's reader knows the offset.
		return fmt.Sprintf("%s: %v", d.Path, d.Cause)
	}
	return fmt.Sprintf("%s: offset %d: %v", d.Path, d.Offset, d.Cause)
}

func (d *Damage) Unwrap() error { return d.Cause }

// Replay hands v all that is sound, and changes no file. It returns a [*Damage] if there is more,
// and another error if a file cannot be read.
func (f *Folder) Replay(v Visitor) error {
	sizes, err := f.sizes()
	if err != nil {
		return err
	}
	for i, e := range f.manifest {
		err := f.replayFile(i, sizes, v)
		var damage *Damage
		if errors.As(err, &damage) && i < len(sizes)-1 {
			// A rewrite lists the next incremental file a moment before the log moves on to it.
			damage.Torn = damage.Torn && e.role == incremental && slices.Max(sizes[i+1:]) == 0
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) replayFile(i int, sizes []int64, v Visitor) error {
	path := f.pathOf(f.manifest[i])
	file, err := f.fs.Open(path)
	if err != nil {
		return err
	}
	v.Begin(path, sizes[i])
	r := newReader(file, path, sizes[i], v)
	r.comment = func(line []byte) error { return f.checkSeam(line, sizes[:i]) }
	if i == 0 {
		err = r.snapshot()
	}
	if err == nil {
		err = r.commands()
	}
	_ = file.Close() // It was only read.
	return err
}

// seamFormat is the comment that starts an incremental file if the one before was not yet synced.
// It gives that file's number and size. A power cut might keep the newer file and lose the end of
// the older, and nothing else would show that writes are missing from the middle.
const seamFormat = "#FOLLOWS:%d:%d\r\n"

func (f *Folder) checkSeam(comment []byte, earlier []int64) error {
	var sequence, want int64
	if n, _ := fmt.Sscanf(string(comment), seamFormat, &sequence, &want); n < 2 {
		return nil
	}
	for i, size := range earlier {
		if e := f.manifest[i]; e.role == incremental && e.sequence == sequence && size < want {
			return fmt.Errorf("the last %d bytes of %s, which come before this, are missing", want-size, e.name)
		}
	}
	return nil
}

// Cut drops the damaged part of a file, for good. It is meant for damage that is Torn.
func (f *Folder) Cut(d *Damage) error { return f.truncate(d.Path, d.Sound) }

// Repair drops all that the AOF holds from the damage on, later files included, since their writes
// build on the lost ones. It first copies each file that it cuts, and returns the copies' paths.
func (f *Folder) Repair(d *Damage) (copies []string, err error) {
	if d.Sound < 0 {
		return nil, errors.New("the damage is in a snapshot, which cannot be cut")
	}
	sizes, err := f.sizes()
	if err != nil {
		return nil, err
	}
	for i, e := range slices.Backward(f.manifest) { // Backward, so that a crash leaves no gap.
		path, keep := f.pathOf(e), int64(0)
		if path == d.Path {
			keep = d.Sound
		}
		if sizes[i] > keep {
			original, err := f.keepOriginal(path)
			if err != nil {
				return copies, err
			}
			copies = append(copies, original)
			if err := f.truncate(path, keep); err != nil {
				return copies, err
			}
		}
		if path == d.Path {
			return copies, nil
		}
	}
	return copies, &fs.PathError{Op: "repair", Path: d.Path, Err: fs.ErrNotExist}
}

func (f *Folder) keepOriginal(path string) (original string, err error) {
	original = path + ".original"
	for n := 2; f.exists(original); n++ {
		if n > 1000 {
			return "", &fs.PathError{Op: "copy", Path: original, Err: fs.ErrExist}
		}
		original = fmt.Sprintf("%s.original-%d", path, n)
	}
	file, err := f.fs.Open(path)
	if err != nil {
		return "", err
	}
	return original, errors.Join(vfs.WriteFile(f.fs, original, file), file.Close())
}

func (f *Folder) truncate(path string, size int64) error {
	file, err := f.fs.Append(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Truncate(size), file.Sync(), file.Close())
}
