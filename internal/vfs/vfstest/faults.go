package vfstest

import (
	"cmp"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
)

// FailAt makes the nth step from now fail with [ErrIO]. The next is the first.
func (f *FS) FailAt(n int) { f.locked(func() { f.failAt = f.steps + n }) }

// CrashAt makes the nth step from now fail with [ErrCrashed], and all later ones do nothing.
func (f *FS) CrashAt(n int) { f.locked(func() { f.crashAt = f.steps + n }) }

// SetCapacity limits the total size of the files. Writes beyond it fail with [ErrFull].
func (f *FS) SetCapacity(bytes int64) { f.locked(func() { f.capacity = bytes }) }

// SetHook has hook called before each step, which fails with any error that it returns. It may
// block, to hold the step up. Nil removes it.
func (f *FS) SetHook(hook func(op Op, path string) error) { f.locked(func() { f.hook = hook }) }

// Steps returns how many steps have been tried.
func (f *FS) Steps() (n int) {
	f.locked(func() { n = f.steps })
	return n
}

// Crashed reports whether the step named by CrashAt has come.
func (f *FS) Crashed() (crashed bool) {
	f.locked(func() { crashed = f.crashed() })
	return crashed
}

// AfterKill returns what the next process would find if this one were killed now: everything,
// though no more of it is synced than before.
func (f *FS) AfterKill() *FS {
	f.mu.Lock()
	defer f.mu.Unlock()
	copies := map[*node]*node{}
	clone := func(n *node) *node {
		if copies[n] == nil {
			copies[n] = &node{n.folder, slices.Clone(n.data), slices.Clone(n.disk), n.clean}
		}
		return copies[n]
	}
	next := New()
	for path, n := range f.names {
		next.names[path] = clone(n)
	}
	for path, n := range f.durable {
		next.durable[path] = clone(n)
	}
	for _, c := range f.changes {
		next.changes = append(next.changes, change{c.from, c.to, clone(c.node)})
	}
	next.made = maps.Clone(f.made)
	return next
}

// AfterPowerCut returns what would be found if the power went now. With seed 0 that is only what
// was synced. Other seeds choose what else survives.
func (f *FS) AfterPowerCut(seed uint64) *FS {
	old, next := f.AfterKill(), New()
	random := rand.New(rand.NewPCG(seed, 0))
	survives := func() bool { return seed != 0 && random.IntN(2) == 0 }
	for _, c := range old.changes {
		if survives() {
			c.apply(old.durable)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(old.durable)) {
		n, dir := old.durable[path], filepath.Dir(path)
		switch {
		case old.made[dir] && old.durable[dir] == nil: // Lost with its folder.
		case n.folder:
			next.names[path], next.durable[path] = n, n
		default:
			if survives() {
				n.flush(n.clean + random.IntN(len(n.data)-n.clean+1))
			}
			next.Put(path, n.disk)
		}
	}
	return next
}

// step counts a step and runs it under the lock, telling it of the fault that it is to suffer.
func (f *FS) step(op Op, path string, do func(fault error) error) (err error) {
	var hook func(Op, string) error
	if f.locked(func() { hook = f.hook }); hook != nil {
		err = hook(op, path)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch f.steps++; {
	case f.steps == f.crashAt:
		err = do(ErrCrashed)
	case f.crashed():
		err = ErrCrashed
	case f.steps == f.failAt:
		err = do(ErrIO)
	default:
		err = do(err)
	}
	if err != nil {
		return &fs.PathError{Op: string(op), Path: path, Err: err}
	}
	return nil
}

func (f *FS) crashed() bool { return f.crashAt > 0 && f.steps >= f.crashAt }

func (f *FS) room() int64 {
	room := f.capacity
	for _, n := range f.names {
		room -= int64(len(n.data))
	}
	return max(room, 0)
}

func (f *FS) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}

// A change gives a node a name, takes one away, or does both at once.
type change struct {
	from, to string
	node     *node
}

func (f *FS) change(c change) {
	c.apply(f.names)
	f.changes = append(f.changes, c)
}

// dir returns the folder that must be synced for the change to last.
func (c change) dir() string { return filepath.Dir(cmp.Or(c.to, c.from)) }

func (c change) apply(names map[string]*node) {
	delete(names, c.from)
	if c.to != "" {
		names[c.to] = c.node
	}
}
