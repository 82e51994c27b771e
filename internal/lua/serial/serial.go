// Package serial holds what the libraries that turn Lua values into bytes, and back, have in
// common: an Output to write to and a Builder to make values with. Both keep within the machine's
// memory limit, and both reuse their scratch space from one call to the next.
//
// No Lua code may run while either is in use, so a library needs only one of each.
package serial

import "miniredisd/internal/lua"

// maxKept is the most bytes of scratch space that outlive a call.
const maxKept = 64 << 10

// meter charges a machine for a result under construction. The machine counts only what a script
// can reach, which this is not yet, so each charge is for the whole of it. Charging a little ahead
// keeps the charges few.
type meter struct {
	machine *lua.Machine
	covered int
}

// cover raises an error if the script has no room for a result of total bytes.
func (m *meter) cover(total int) {
	if total > m.covered {
		m.covered = total + total/8 + 256
		m.machine.Charge(m.covered)
	}
}
