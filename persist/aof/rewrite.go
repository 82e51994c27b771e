package aof

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"miniredisd/internal/vfs"
)

// A Rewrite replaces all the files of an AOF with a new base and the writes made since.
//
//	step            under the lock  the manifest then lists
//	Log.NewRewrite  no              old files, new incremental file (empty)
//	Switch          yes             the same, and writes go to the new file
//	Write           no              the same
//	Commit          no              new base, new incremental file
//
// At every step, the listed files add up to all the data. Only Switch must happen at the instant of
// the snapshot, and it waits for no disk.
//
// The first rewrite of a new log has no old files, so it leaves the manifest alone until Commit.
// Whatever the folder held before stays whole until then, and is never mixed with the new.
type Rewrite struct {
	log      *Log
	base     entry
	draft    *vfs.Draft
	size     int64
	next     *segment
	switched bool

	retries bool             // The folder's first base was begun before, and not finished.
	kept    func(dir string) // See KeepOld.
}

// A Format is what a base is made of, spelled as its name ends.
type Format string

// The formats.
const (
	RDB      Format = "rdb"
	Commands Format = "aof"
)

// NewRewrite begins a rewrite. The one before must have ended, with Commit or Abort.
func (l *Log) NewRewrite(format Format) (_ *Rewrite, err error) {
	f, r := l.folder, &Rewrite{log: l}
	r.retries = f.exists(f.path(f.name + unfinishedSuffix))
	if f.removeDrafts(); !f.exists(f.manifestPath()) {
		f.manifest = nil // Someone has removed the AOF, and the rewrite will bring it back.
	}
	if len(f.manifest) > 0 {
		r.next, err = f.extend()
	} else if err = f.markUnfinished(); err == nil {
		r.next, err = f.createIncremental()
	}
	if err != nil {
		return nil, err
	}
	r.base = entry{fmt.Sprintf("%s.%d.base.%s", f.name, r.next.sequence, format), r.next.sequence, base}
	if r.draft, err = vfs.NewDraft(f.fs, f.path(r.base.name)); err != nil {
		f.discard(r.next)
		return nil, err
	}
	return r, nil
}

func (f *Folder) markUnfinished() error {
	if err := f.make(); err != nil {
		return err
	}
	if mark := f.path(f.name + unfinishedSuffix); !f.exists(f.manifestPath()) && !f.exists(mark) {
		return vfs.WriteFile(f.fs, mark, strings.NewReader(""))
	}
	return nil
}

// Switch sends later commands to the new incremental file.
func (r *Rewrite) Switch() error {
	err := r.log.switchTo(r.next)
	r.switched = err == nil
	return err
}

// Write adds to the base, which holds the data as it was at Switch.
func (r *Rewrite) Write(p []byte) (int, error) {
	n, err := r.draft.Write(p)
	r.size += int64(n)
	return n, err
}

// Sync sends what has been written to the disk, which leaves less for Commit to wait for.
func (r *Rewrite) Sync() error { return r.draft.Sync() }

// Commit installs the base and removes the files that it replaces. If it fails, the log goes on as
// after Abort.
func (r *Rewrite) Commit() error {
	if !r.switched {
		r.Abort()
		return errors.New("the log has not switched files")
	}
	f := r.log.folder
	old, _ := f.readManifest() // If there is one, it may list files of any name.
	if r.kept != nil {
		if err := r.keep(old); err != nil {
			r.Abort()
			return fmt.Errorf("cannot keep a copy of the old AOF: %w", err)
		}
	}
	err := r.draft.Commit()
	if err == nil {
		err = f.writeManifest(manifest{r.base, r.next.entry})
	}
	if err != nil {
		f.removeUnlisted(r.base.name)
		return err
	}
	r.log.rebase(r.size)
	for _, e := range slices.Concat(old, f.parts(), manifest{{name: f.name + unfinishedSuffix}}) {
		if !f.manifest.lists(e.name) && f.exists(f.path(e.name)) {
			f.remove(e.name)
		}
	}
	return nil
}

// rebase forgets the files before the current one, and with them any failure to sync them.
func (l *Log) rebase(size int64) {
	l.syncing.Lock()
	defer l.syncing.Unlock()
	s := l.current.Load()
	if s.closeEarlier(); s.failure == nil {
		l.broken.Store(nil)
	}
	l.earlier.Store(size)
	l.baseSize.Store(size)
}

// Abort drops the base. The log goes on in whichever file it is in.
func (r *Rewrite) Abort() {
	r.draft.Abort()
	if !r.switched {
		r.log.folder.discard(r.next)
	}
}
