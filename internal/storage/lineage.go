package storage

import (
	"fmt"
	"io"
	"strings"

	"miniredisd/internal/config"
	"miniredisd/internal/engine"
	"miniredisd/internal/vfs"
	"miniredisd/persist/rdb"
)

// A lineage says how some data stands to one state of the AOF. An AOF that is switched off stays
// in its folder while the dump moves on, and a start with appendonly must know which to load.
//
// The dump says so itself, in a remark that Redis skips. That takes no step that a crash could
// split from the save, needs no trust in clocks, and leaves the AOF as Redis would. Once any
// server has written to the AOF, its fingerprint differs, and the remark no longer counts.
type lineage struct {
	relation    relation
	fingerprint string // empty if there is no AOF
}

type relation string

const (
	level relation = "level" // The data is what the AOF holds.
	ahead relation = "ahead" // It was that, and went on with the AOF off.
	apart relation = "apart" // It did not come from the AOF, so each may hold what the other lacks.

	lineageRemark = "miniredisd-aof"
)

// fingerprint is that of the AOF on the disk, or empty if there is none that can be read.
func (s *Storage) fingerprint(settings *config.Config) string {
	folder := s.folder(settings)
	if found, _ := folder.Find(); !found {
		return ""
	}
	fingerprint, _ := folder.Fingerprint()
	return fingerprint
}

// relate notes how the data stands to the AOF on the disk, unless that is the one we know already.
func (s *Storage) relate(c *engine.Ctx, r relation) {
	if fingerprint := s.fingerprint(c.Engine.Config()); fingerprint != s.lineage.fingerprint {
		s.lineage = lineage{r, fingerprint}
	}
}

// remarks returns the lineage of a dump that is taken now.
func (s *Storage) remarks(c *engine.Ctx) []rdb.Aux {
	l := s.lineage
	if s.appending.whole {
		_ = s.flush(c) // If that fails, the dump still holds all that the AOF does.
		l = lineage{level, s.fingerprint(c.Engine.Config())}
	}
	if l.fingerprint == "" {
		return nil
	}
	return []rdb.Aux{{Name: lineageRemark, Value: string(l.relation) + " " + l.fingerprint}}
}

// dumpLineage returns what the dump says of the AOF as it now is. The relation is empty if it says
// nothing, or only of another state.
func (s *Storage) dumpLineage(settings *config.Config) lineage {
	l := lineage{fingerprint: s.fingerprint(settings)}
	file, err := s.fs.Open(dumpPath(settings))
	if err != nil {
		return l
	}
	defer func() { _ = file.Close() }() // It was only read.
	if r, fingerprint, ok := strings.Cut(rdb.Remark(file, lineageRemark), " "); ok && fingerprint == l.fingerprint {
		l.relation = relation(r)
	}
	return l
}

// inherit gives the data the lineage of the dump that it was loaded from.
func (s *Storage) inherit(settings *config.Config) {
	if s.lineage = s.dumpLineage(settings); s.lineage.relation == level || s.lineage.relation == ahead {
		s.lineage.relation = ahead
	} else {
		s.lineage.relation = apart
	}
}

// keepDump copies a dump that is apart from the AOF, before a save can replace it. The copy is named
// after the checksum that ends it, so that starting again makes no second one.
func (s *Storage) keepDump(e *engine.Engine, path string) error {
	file, err := s.fs.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // It was only read.
	var checksum [8]byte
	size, err := file.Size()
	if err == nil {
		_, err = file.ReadAt(checksum[:], size-int64(len(checksum)))
	}
	kept := fmt.Sprintf("%s.kept-%x", path, checksum)
	if err == nil {
		err = vfs.WriteFile(s.fs, kept, io.NewSectionReader(file, 0, size))
	}
	if err != nil {
		return fmt.Errorf("cannot keep a copy of %s, which may hold writes that the AOF lacks: %w", path, err)
	}
	e.Logger.Warn("Using the AOF, although a server that ignored it has saved a dump since. Keeping a copy of that dump", "copy", kept)
	return nil
}
