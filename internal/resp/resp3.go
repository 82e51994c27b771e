package resp

// BigNumber writes an integer of any size, which in RESP2 is a string.
func (w *Writer) BigNumber(digits string) error {
	if !w.RESP3 {
		return w.BulkString(digits)
	}
	w.buffer = append(append(append(w.buffer, '('), digits...), "\r\n"...)
	return nil
}

// Attributes starts n pairs that annotate the next reply. Only RESP3 has them.
func (w *Writer) Attributes(n int) { w.header('|', n) }

// Push starts a message of n parts that answers no request. In RESP2 it is an array.
func (w *Writer) Push(n int) error {
	if !w.RESP3 {
		return w.Array(n)
	}
	w.header('>', n)
	return nil
}
