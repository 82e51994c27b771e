package aof

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
)

// Fingerprint names the state of an AOF that has been found. It changes with every write and
// rewrite, whichever server makes it, and not when the files are copied or loaded.
//
// Files only grow, so their names and sizes tell the states of one AOF apart. Their ends tell it
// from another AOF: that of an RDB is a checksum of the whole.
func (f *Folder) Fingerprint() (string, error) {
	sizes, err := f.sizes()
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	for i, e := range f.manifest {
		if sizes[i] == 0 && e.role == incremental { // A rewrite lists its file ahead of time.
			continue
		}
		end, err := f.endOf(f.pathOf(e), sizes[i])
		if err != nil {
			return "", err
		}
		digest.Write(fmt.Appendf(end, "%q %d\n", e.name, sizes[i]))
	}
	return hex.EncodeToString(digest.Sum(nil)[:16]), nil
}

func (f *Folder) endOf(path string, size int64) ([]byte, error) {
	const most = 4 << 10
	file, err := f.fs.Open(path)
	if err != nil {
		return nil, err
	}
	end, err := io.ReadAll(io.NewSectionReader(file, max(size-most, 0), most))
	return end, errors.Join(err, file.Close())
}
