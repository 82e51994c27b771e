package arena

// A source supplies the memory of pages.
type source interface {
	// take returns the memory for a page of a class that has the given number of pages already.
	take(blockSize, pages int) (_ span, wasIdle bool)
	// give takes back the memory of a page, and may keep it idle for the next take.
	give(span) (kept bool)
	// zero clears a long stretch of a page.
	zero([]byte)
	// age marks for trim the idle memory that has not been needed since the last call.
	age()
	// hasten marks some idle memory for trim, however new it is, unless some is marked already.
	hasten()
	trim() (returned int64, more bool)
	close()
}

// A span is the memory of one page.
type span struct {
	memory []byte
	region int // which mapping it was cut from, if any
}

// heapSource makes pages of byte slices and leaves the empty ones to the collector.
type heapSource struct{}

// take doubles the size of a class's pages from a few hundred bytes up, because unlike mapped
// memory a slice costs its whole size at once, and a test may start a thousand servers.
func (heapSource) take(blockSize, pages int) (_ span, wasIdle bool) {
	const firstPageSize, doublings = 512, 7
	size := min(firstPageSize<<min(pages, doublings), pageSize(blockSize))
	return span{memory: make([]byte, max(size, blockSize))}, false
}

func (heapSource) give(span) (kept bool)             { return false }
func (heapSource) zero(b []byte)                     { clear(b) }
func (heapSource) age()                              {}
func (heapSource) hasten()                           {}
func (heapSource) trim() (returned int64, more bool) { return 0, false }
func (heapSource) close()                            {}
