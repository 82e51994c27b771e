package resp

import (
	"strconv"

	"miniredisd/internal/number"
)

// BulkInt writes an integer as a string.
func (w *Writer) BulkInt(n int64) error {
	var room [20]byte
	return w.Bulk(strconv.AppendInt(room[:0], n, 10))
}

// Double writes a floating-point number, which in RESP2 is a string.
func (w *Writer) Double(f float64) error {
	var room [32]byte
	text := number.AppendDouble(room[:0], f)
	if !w.RESP3 {
		return w.Bulk(text)
	}
	w.buffer = append(append(append(w.buffer, ','), text...), "\r\n"...)
	return nil
}

// Bool writes true or false, which in RESP2 are 1 and 0.
func (w *Writer) Bool(b bool) error {
	switch {
	case !w.RESP3:
		return w.Flag(b)
	case b:
		w.buffer = append(w.buffer, "#t\r\n"...)
	default:
		w.buffer = append(w.buffer, "#f\r\n"...)
	}
	return nil
}
