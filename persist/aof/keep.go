package aof

import (
	"errors"
	"slices"
	"strings"

	"miniredisd/internal/vfs"
)

// KeepOld is for a rewrite whose data did not come from the files that it replaces. Commit then
// copies those to a folder of their own first, and calls kept with its path, if there were any.
//
// Moving them would be quicker, but a crash in between would leave neither folder whole.
func (r *Rewrite) KeepOld(kept func(dir string)) { r.kept = kept }

// keep makes that copy. It is named after its contents, so trying again makes no second one.
func (r *Rewrite) keep(listed manifest) error {
	f := r.log.folder
	if r.retries && !f.exists(f.manifestPath()) {
		return nil // There is only what an attempt that was never confirmed has left.
	}
	old := &Folder{fs: f.fs, dir: f.dir}
	for _, e := range slices.Concat(listed, f.parts(), manifest{{name: f.name + manifestSuffix}}) {
		if e.name != r.next.name && !strings.HasSuffix(e.name, vfs.DraftSuffix) && !old.manifest.lists(e.name) && f.exists(f.path(e.name)) {
			old.manifest = append(old.manifest, e)
		}
	}
	fingerprint, err := old.Fingerprint()
	if err != nil || len(old.manifest) == 0 {
		return err
	}
	to := &Folder{fs: f.fs, dir: f.dir + ".kept-" + fingerprint[:16]}
	if err := to.make(); err != nil {
		return err
	}
	for _, e := range old.manifest {
		file, err := f.fs.Open(f.path(e.name))
		if err == nil {
			err = errors.Join(vfs.WriteFile(f.fs, to.path(e.name), file), file.Close())
		}
		if err != nil {
			return err
		}
	}
	r.kept(to.dir)
	return nil
}
