package main

import (
	"errors"
	"fmt"
	"os"
)

// writePIDFile returns a function that removes the file, unless another server has taken it over.
//
// Such files often lie where others may write. So it never opens one that exists, which could be
// a link to anything, and replaces only what could be an earlier pidfile.
func writePIDFile(path string) (remove func(), err error) {
	const longest = 32
	if old, err := os.Lstat(path); err == nil {
		if !old.Mode().IsRegular() || old.Size() > longest {
			return nil, fmt.Errorf("%s is something other than a pidfile", path)
		}
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return nil, err
	}
	line := fmt.Sprintln(os.Getpid())
	_, err = file.WriteString(line)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	return func() {
		if now, err := os.ReadFile(path); err == nil && string(now) == line {
			_ = os.Remove(path) // The next start replaces it otherwise.
		}
	}, nil
}
