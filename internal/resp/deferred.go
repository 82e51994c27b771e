package resp

// RESP puts the count before the elements, but a handler often knows it only after them. These
// write the elements first and slide them along to make room for the header.

// Prepend puts what write writes, which must be short, before everything that has been written
// since Len returned at.
func (w *Writer) Prepend(at int, write func()) {
	end := len(w.buffer)
	write()
	var room [64]byte
	header := append(room[:0], w.buffer[end:]...)
	copy(w.buffer[at+len(header):], w.buffer[at:end])
	copy(w.buffer[at:], header)
}

// An OpenArray is an array whose length is counted as it is written.
type OpenArray struct {
	w            *Writer
	start, count int
}

// OpenArray starts an array. Close must end it.
func (w *Writer) OpenArray() OpenArray { return OpenArray{w: w, start: w.Len()} }

// Next counts an element, and returns the Writer to write it to.
func (a *OpenArray) Next() *Writer {
	a.count++
	return a.w
}

// Close ends the array.
func (a *OpenArray) Close() error {
	a.w.Prepend(a.start, func() { a.w.Array(a.count) })
	return nil
}

// An OpenMap is a map whose pairs are counted as they are written.
type OpenMap struct{ pairs OpenArray }

// OpenMap starts a map. Close must end it.
func (w *Writer) OpenMap() OpenMap { return OpenMap{w.OpenArray()} }

// Field writes a key, and returns the Writer to write its value to.
func (m *OpenMap) Field(name string) *Writer { return m.pairs.Next().Field(name) }

// Close ends the map.
func (m *OpenMap) Close() error {
	m.pairs.w.Prepend(m.pairs.start, func() { m.pairs.w.Map(m.pairs.count) })
	return nil
}
