package hll

import "miniredisd/internal/cpu"

// A Store keeps a string.
type Store interface {
	// ResizeText changes the string's length, keeping as much of it as fits, and returns it.
	ResizeText(length int) []byte
}

// An Editor changes a HyperLogLog in its store. It finds any damage to a sparse one before the
// first change, so an error leaves the string as it was.
type Editor struct {
	HLL
	Store Store
	// MaxSparse is the length at which a sparse string turns dense instead of growing.
	MaxSparse int64

	checked bool // The runs are known to be sound.
}

// Add adds an element, and reports whether that changed a register. If so, the caller must
// MarkStale.
func (e *Editor) Add(element []byte) (changed bool, err error) { return e.raise(place(element)) }

// Assign sets the registers to those of a union that this HyperLogLog is part of. A sparse one
// stays so while it can, unless toDense is set.
func (e *Editor) Assign(union *Registers, toDense bool) error {
	if toDense {
		e.resizeToDense()
	}
	for index := 0; index < Size && !e.Dense(); index++ {
		if union[index] == 0 {
			continue
		}
		if _, err := e.raiseSparse(index, union[index]); err != nil {
			return err
		}
	}
	if e.Dense() {
		cpu.Pack6(e.body(), union[:])
	}
	e.MarkStale()
	return nil
}

// MakeDense converts a sparse HyperLogLog.
func (e *Editor) MakeDense() error {
	var registers Registers
	if err := registers.Merge(e.HLL); err != nil {
		return err
	}
	e.resizeToDense()
	cpu.Pack6(e.body(), registers[:])
	return nil
}

func (e *Editor) resizeToDense() {
	e.HLL = e.Store.ResizeText(denseSize)
	e.HLL[encodingAt] = dense
}

// raise makes a register at least rank, and reports whether that changed it.
func (e *Editor) raise(index int, rank uint8) (changed bool, err error) {
	if e.Dense() {
		return raiseDense(e.body(), index, rank), nil
	}
	return e.raiseSparse(index, rank)
}

// raiseSparse splits the register's run in three: what comes before it, itself, and what follows.
func (e *Editor) raiseSparse(index int, rank uint8) (changed bool, err error) {
	var c cursor
	old := c.seek(e.body(), index)
	if old.Rank >= rank {
		return false, nil
	}
	if e.checked = e.checked || c.endsWell(e.body()); !e.checked {
		return false, ErrDamaged
	}

	runs := appendRun(make([]byte, 0, 5), old.Rank, index-c.first)
	runs = appendRun(runs, rank, 1)
	runs = appendRun(runs, old.Rank, c.first+old.Length-index-1)
	growth := len(runs) - old.Bytes
	if rank > maxSparseRank || growth > 0 && int64(len(e.HLL)+growth) > e.MaxSparse {
		if err := e.MakeDense(); err != nil {
			return false, err
		}
		return e.raise(index, rank)
	}

	end := len(e.body())
	if growth > 0 {
		e.HLL = e.Store.ResizeText(len(e.HLL) + growth)
	}
	body := e.body()
	copy(body[c.at+len(runs):], body[c.at+old.Bytes:end])
	copy(body[c.at:], runs)
	if joined := joinRuns(body[:end+growth], c.previous); len(joined) < len(body) {
		e.HLL = e.Store.ResizeText(headerSize + len(joined))
	}
	return true, nil
}
