package arena

// Deleting nine blocks in ten, at random, empties no page. Getting the memory back takes three
// stages, which together are a drain:
//
//	choose    close as many of each class's sparsest pages as its other pages have room for
//	move      whoever holds references offers each to the drain, and stores the one it gets back
//	reopen    let any page that still holds a block be used again
//
// The arena cannot do the moving alone, since a block does not know who refers to it. Each stage
// goes in bounded steps, and the arena is in full use between them.

// Spare returns how many bytes of pages a drain could empty. It looks at every class.
func (a *Arena) Spare() (bytes int64) {
	for i, class := range a.classes {
		if class.room > 0 {
			blockSize := sizeOfClass(i)
			bytes += class.room - class.room%int64(pageSize(blockSize)/blockSize*blockSize)
		}
	}
	return bytes
}

const (
	// Choosing goes over the pages this many times, and takes fuller ones each time. That comes
	// close to sorting them, and can stop anywhere.
	choosingPasses = 4

	pagesPerStep = 4096

	// Work is counted in blocks looked at. Moving one costs as much again for each cache line.
	lineSize = 64
)

// A Drain empties sparse pages. An arena may have one at a time, which must be taken to its end.
type Drain struct {
	arena *Arena
	room  []int64 // of each class, less the pages that have been chosen

	pass, page int // how far choosing or reopening has come
	work       int // left in this step

	usedBefore, drainedBefore int64
	seen                      int64 // bytes of the blocks that have been offered

	// Moved and Kept count the blocks that have been offered.
	Moved, Kept int64
}

// NewDrain begins a drain. Choose comes next.
func (a *Arena) NewDrain() *Drain {
	d := &Drain{arena: a, room: make([]int64, len(a.classes)), usedBefore: a.used, drainedBefore: a.drained}
	for i, class := range a.classes {
		d.room[i] = class.room
	}
	return d
}

// Choose closes some sparse pages, and reports whether to call it again.
func (d *Drain) Choose() (more bool) {
	if d.pass < choosingPasses && !d.somePages(d.consider) {
		d.pass++
	}
	return d.pass < choosingPasses
}

func (d *Drain) consider(id pageID, state *pageState) {
	a := d.arena
	sparse := int(state.live)*choosingPasses < int(state.capacity)*(d.pass+1)
	if !sparse || state.draining || int(state.class) >= len(d.room) || d.room[state.class] < a.usable(id) {
		return
	}
	d.room[state.class] -= a.usable(id)
	a.closePage(id)
}

// ChooseAll stands in for Choose, and closes every page. It lets a test move every block.
func (d *Drain) ChooseAll() {
	d.pass = choosingPasses
	for id, p := range d.arena.pages {
		if p.start != nil {
			d.arena.closePage(pageID(id))
		}
	}
}

func (a *Arena) closePage(id pageID) {
	state := a.state(id)
	if state.isOpen() {
		a.unlink(id)
	}
	state.draining = true
	if a.draining++; state.live == 0 {
		a.removePage(id)
	}
}

// Reopen opens some of the pages that could not be emptied, and reports whether to call it again.
// After that the drain is over.
func (d *Drain) Reopen() (more bool) {
	return !d.Dry() && d.somePages(func(id pageID, state *pageState) {
		if state.draining {
			d.arena.draining--
			if state.draining = false; state.isOpen() {
				d.arena.link(id)
			}
		}
	})
}

// somePages visits the next pages of a pass, and reports whether the pass goes on.
func (d *Drain) somePages(visit func(pageID, *pageState)) (more bool) {
	pages := len(d.arena.pages)
	for end := min(d.page+pagesPerStep, pages); d.page < end; d.page++ {
		visit(pageID(d.page), d.arena.state(pageID(d.page)))
	}
	d.page %= pages
	return d.page > 0
}

// Dry reports whether no closed page is left.
func (d *Drain) Dry() bool { return d.arena.draining == 0 }

// Emptied returns the total size of the pages that have been emptied so far.
func (d *Drain) Emptied() int64 { return d.arena.drained - d.drainedBefore }

// Progress estimates what share of the arena has been offered.
func (d *Drain) Progress() float64 { return float64(d.seen) / float64(d.usedBefore+1) }

// BeginStep allows so much work before Spent.
func (d *Drain) BeginStep(work int) { d.work = work }

// Charge counts work against the step, in the time that it takes to look at a block.
func (d *Drain) Charge(work int) { d.work -= work }

// Spent reports whether it is time to end the step.
func (d *Drain) Spent() bool { return d.work <= 0 }

// Wants reports whether a block should be given to Move. It does not read the block.
func (d *Drain) Wants(ref Ref) bool {
	d.work--
	d.seen += int64(d.arena.pages[ref.page()].blockSize)
	if d.arena.state(ref.page()).draining {
		return true
	}
	d.Kept++
	return false
}

// Move copies a block to an open page, frees it, and returns the copy.
func (d *Drain) Move(from Ref) Ref {
	old := d.arena.Bytes(from)
	to, block := d.arena.Alloc(len(old))
	copy(block, old)
	d.arena.Free(from)
	if state := d.arena.state(to.page()); state.live < state.touched {
		d.arena.Prefetch(makeRef(to.page(), state.firstFree)) // The next of this size goes there.
	}
	d.Moved++
	d.work -= 1 + len(block)/lineSize
	return to
}

// Offer moves a block if it should be moved, and returns where it is now.
func (d *Drain) Offer(ref Ref) Ref {
	if d.Wants(ref) {
		return d.Move(ref)
	}
	return ref
}
