package bitmap

// A Field is an integer stored at any offset, highest bit first. It is 1 to 64 bits wide if it
// is signed, and 1 to 63 if not, so its value is always an int64.
type Field struct {
	Offset, Width int
	Signed        bool
}

// An Overflow says what becomes of a number that does not fit its field.
type Overflow uint8

// The choices.
const (
	Wrap     Overflow = iota // keep its low bits
	Saturate                 // use the nearest number that fits
	Fail                     // leave the field alone
)

// Size returns the length of the shortest string that holds the field.
func (f Field) Size() int { return Size(f.Offset + f.Width - 1) }

// Get returns the field's value.
func (f Field) Get(b []byte) int64 {
	var n uint64
	for at, end := f.Offset, f.Offset+f.Width; at < end; {
		width := min(8-at&7, end-at) // of the part that is in this byte
		n <<= width
		if at>>3 < len(b) {
			n |= uint64(b[at>>3] << (at & 7) >> (8 - width))
		}
		at += width
	}
	return f.wrap(int64(n))
}

// Put stores the low bits of n.
func (f Field) Put(b []byte, n int64) {
	for at, end := f.Offset, f.Offset+f.Width; at < end; {
		width := min(8-at&7, end-at)
		below := 8 - at&7 - width
		mask := byte(1<<width-1) << below
		b[at>>3] = b[at>>3]&^mask | byte(n>>(end-at-width))<<below&mask
		at += width
	}
}

// Fit returns what to store for n, and false if nothing should be. As in Redis, an unsigned
// field takes a negative n for a very large number.
func (f Field) Fit(n int64, overflow Overflow) (int64, bool) {
	return f.settle(n, f.wrap(n) == n, n < 0 && f.Signed, overflow)
}

// Add is Fit for the sum of the field's value and an increment.
func (f Field) Add(value, increment int64, overflow Overflow) (int64, bool) {
	sum := value + increment
	exact := sum < value == (increment < 0) // It did not overflow even an int64.
	return f.settle(sum, exact && f.wrap(sum) == sum, increment < 0, overflow)
}

func (f Field) settle(n int64, fits, tooLow bool, overflow Overflow) (int64, bool) {
	if fits || overflow != Saturate {
		return f.wrap(n), fits || overflow == Wrap
	}
	var least int64
	if f.Signed {
		least = -1 << (f.Width - 1)
	}
	if tooLow {
		return least, true
	}
	return f.wrap(least - 1), true
}

// wrap returns the value that the field has when it holds the low bits of n.
func (f Field) wrap(n int64) int64 {
	unused := 64 - f.Width
	if f.Signed {
		return n << unused >> unused
	}
	return int64(uint64(n) << unused >> unused)
}
