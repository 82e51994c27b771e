package vfstest

import (
	"bytes"
	"io"
	"io/fs"
)

// A node is a file or folder, whatever its name.
type node struct {
	folder bool
	data   []byte // As the process sees it.
	disk   []byte // As a power cut leaves it, at worst.
	clean  int    // How much of data the system believes to be on the disk.
}

// flush writes data[clean:end] to the disk. What was wrongly believed to be there reads as zeros.
func (n *node) flush(end int) {
	n.disk = append(n.disk, make([]byte, max(0, n.clean-len(n.disk)))...)
	n.disk = append(n.disk[:n.clean], n.data[n.clean:end]...)
	n.clean = end
}

type file struct {
	fs     *FS
	path   string
	node   *node
	read   int
	closed bool
}

func (f *file) Read(p []byte) (int, error) {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	if f.read >= len(f.node.data) {
		return 0, io.EOF
	}
	n := copy(p, f.node.data[f.read:])
	f.read += n
	return n, nil
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	return bytes.NewReader(f.node.data).ReadAt(p, offset)
}

// Write stores what there is room for, and half of that if it is made to fail.
func (f *file) Write(p []byte) (n int, err error) {
	err = f.step(Write, func(fault error) error {
		if n = int(min(int64(len(p)), f.fs.room())); fault != nil {
			n /= 2
		} else if n < len(p) {
			fault = ErrFull
		}
		f.node.data = append(f.node.data, p[:n]...)
		return fault
	})
	return n, err
}

func (f *file) Sync() error {
	return f.step(Sync, func(fault error) error {
		if fault == nil {
			f.node.flush(len(f.node.data))
		} else if !f.fs.crashed() {
			f.node.clean = len(f.node.data) // As on Linux, nobody will try these bytes again.
		}
		return fault
	})
}

func (f *file) Truncate(size int64) error {
	return f.step(Truncate, func(fault error) error {
		if fault == nil {
			f.node.data = f.node.data[:size]
			f.node.clean = min(f.node.clean, int(size))
		}
		return fault
	})
}

func (f *file) Size() (int64, error) {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	return int64(len(f.node.data)), nil
}

func (f *file) Close() error {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	if f.closed {
		return fs.ErrClosed
	}
	f.closed = true
	return nil
}

func (f *file) step(op Op, do func(fault error) error) error {
	return f.fs.step(op, f.path, func(fault error) error {
		if f.closed {
			return fs.ErrClosed
		}
		return do(fault)
	})
}
