//go:build (linux || darwin) && !race

package arena

import (
	"fmt"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	regionSize = 32 << 20
	trimSize   = 1 << 20 // returned to the system in one step, which takes a fraction of a millisecond
)

// mappedSource cuts pages from large anonymous mappings, its regions.
//
// An emptied page is warm: still resident, and the cheapest to use again. One that stays unused
// from one call of age to the next is returned to the system by trim, and is then cold: it holds
// only addresses. A region whose pages are all cold is unmapped. Pages are never joined or
// split, since addresses are plentiful.
type mappedSource struct {
	regions []region
	uncut   span          // the rest of the newest shared region
	pools   map[int]*pool // by page size
	aged    []span
	trimmed int // bytes of the last aged span that are already returned
}

type region struct {
	memory []byte // nil once unmapped
	held   int    // spans that are not cold, the uncut rest among them
}

type pool struct {
	warm, cold []span
	unused     int // this many warm spans have not been needed since the last call of age
}

func systemSource() source { return &mappedSource{pools: map[int]*pool{}} }

func (m *mappedSource) take(blockSize, _ int) (_ span, wasIdle bool) {
	unit := os.Getpagesize()
	size := (pageSize(blockSize) + unit - 1) / unit * unit
	p := m.pools[size]
	if p == nil {
		p = new(pool)
		m.pools[size] = p
	}
	if len(p.warm) > 0 {
		p.unused = min(p.unused, len(p.warm)-1)
		return pop(&p.warm), true
	}
	for len(p.cold) > 0 {
		if s := pop(&p.cold); m.regions[s.region].memory != nil {
			m.regions[s.region].held++
			return s, false
		}
	}
	return m.cut(size), false
}

func (m *mappedSource) cut(size int) span {
	if size > regionSize/8 {
		return m.mapRegion(size)
	}
	if size > len(m.uncut.memory) {
		if m.uncut.memory != nil {
			m.letGo(m.uncut.region)
		}
		m.uncut = m.mapRegion(regionSize)
	}
	s := span{memory: m.uncut.memory[:size:size], region: m.uncut.region}
	m.uncut.memory = m.uncut.memory[size:]
	m.regions[s.region].held++
	return s
}

func (m *mappedSource) mapRegion(size int) span {
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		panic(fmt.Errorf("arena: out of memory: mapping %d bytes: %w", size, err))
	}
	refuseHugePages(memory)
	m.regions = append(m.regions, region{memory: memory, held: 1})
	return span{memory: memory, region: len(m.regions) - 1}
}

func (m *mappedSource) letGo(index int) {
	r := &m.regions[index]
	if r.held--; r.held == 0 {
		_ = unix.Munmap(r.memory) // It fails only for memory that Mmap did not return.
		r.memory = nil
	}
}

func (m *mappedSource) give(s span) (kept bool) {
	p := m.pools[len(s.memory)]
	p.warm = append(p.warm, s)
	return true
}

// zero has the system do the clearing, a page at a time as each is first used.
func (m *mappedSource) zero(b []byte) {
	unit := os.Getpagesize()
	start := int(-uintptr(unsafe.Pointer(&b[0])) % uintptr(unit))
	end := start + (len(b)-start)/unit*unit
	clear(b[:start])
	zeroPages(b[start:end])
	clear(b[end:])
}

func (m *mappedSource) age() {
	if len(m.aged) > 0 {
		return
	}
	for _, p := range m.pools {
		m.aged = append(m.aged, p.warm[:p.unused]...)
		p.warm = slices.Delete(p.warm, 0, p.unused)
		p.unused = len(p.warm)
	}
}

// hasten takes from the pool that holds the most, as that is the size of page least in demand.
func (m *mappedSource) hasten() {
	if len(m.aged) > 0 {
		return
	}
	var fullest *pool
	most := 0
	for size, p := range m.pools {
		if held := size * len(p.warm); held > most {
			fullest, most = p, held
		}
	}
	for left := min(most, trimSize); left > 0; {
		s := pop(&fullest.warm)
		fullest.unused = min(fullest.unused, len(fullest.warm))
		m.aged = append(m.aged, s)
		left -= len(s.memory)
	}
}

func (m *mappedSource) trim() (returned int64, more bool) {
	for returned < trimSize && len(m.aged) > 0 {
		s := m.aged[len(m.aged)-1]
		n := min(trimSize, len(s.memory)-m.trimmed)
		discard(s.memory[m.trimmed:][:n])
		returned += int64(n)
		if m.trimmed += n; m.trimmed == len(s.memory) {
			m.trimmed = 0
			p := m.pools[len(s.memory)]
			p.cold = append(p.cold, pop(&m.aged))
			m.letGo(s.region)
		}
	}
	return returned, len(m.aged) > 0
}

func (m *mappedSource) close() {
	for _, r := range m.regions {
		if r.memory != nil {
			_ = unix.Munmap(r.memory)
		}
	}
}

func pop(spans *[]span) span {
	last := len(*spans) - 1
	s := (*spans)[last]
	*spans = (*spans)[:last]
	return s
}
