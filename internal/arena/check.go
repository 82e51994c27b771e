package arena

import (
	"encoding/binary"
	"fmt"
)

// Check verifies the arena's books: the free lists, the lists of pages with room, and the totals.
func (a *Arena) Check() error {
	open := map[pageID]bool{}
	for _, class := range a.classes {
		for id := class.open; id != 0; id = a.state(id).next {
			if open[id] {
				return fmt.Errorf("arena: page %d is listed twice", id)
			}
			open[id] = true
		}
	}

	var used, reserved int64
	for i, p := range a.pages {
		id, state := pageID(i), a.state(pageID(i))
		if hasRoom := state.isOpen(); hasRoom != open[id] {
			return fmt.Errorf("arena: page %d has room: %t, but is listed: %t", id, hasRoom, open[id])
		}
		if err := a.checkFreeList(id); err != nil {
			return err
		}
		used += int64(state.live) * int64(p.blockSize)
		reserved += int64(len(state.span.memory))
	}
	if used != a.used || reserved != a.reserved {
		return fmt.Errorf("arena: pages hold %d of %d bytes, but the totals say %d of %d", used, reserved, a.used, a.reserved)
	}
	return a.checkRoom()
}

// checkRoom verifies the figures that draining goes by.
func (a *Arena) checkRoom() error {
	room, draining := make([]int64, len(a.classes)), 0
	for i, p := range a.pages {
		if state := a.state(pageID(i)); p.start != nil {
			room[state.class] += int64(state.capacity-state.live) * int64(p.blockSize)
			if state.draining {
				draining++
			}
		}
	}
	for i, class := range a.classes {
		if class.room != room[i] {
			return fmt.Errorf("arena: class %d has %d bytes free, but its total says %d", i, room[i], class.room)
		}
	}
	if draining != a.draining {
		return fmt.Errorf("arena: %d pages are draining, but the total says %d", draining, a.draining)
	}
	return nil
}

func (a *Arena) checkFreeList(id pageID) error {
	state := a.state(id)
	seen := make([]bool, state.touched)
	slot := state.firstFree
	for range state.touched - state.live {
		if slot >= state.touched || seen[slot] {
			return fmt.Errorf("arena: block %d of page %d was freed twice, or written after it was freed", slot, id)
		}
		seen[slot] = true
		slot = binary.LittleEndian.Uint16(a.Bytes(makeRef(id, slot)))
	}
	return nil
}
