// Package serial holds what the libraries that turn Lua values into bytes, and back, have in
// common: an Output to write to and a Builder to make values with. Both keep within the machine's
// memory limit, and both reuse their scratch space from one call to the next.
//
// No Lua code may run while either is in use, so a library needs only one of each.
package serial

// maxKept is the most bytes of scratch space that outlive a call.
const maxKept = 64 << 10
