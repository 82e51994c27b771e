package resp

// Verbatim is Text for a format other than txt. A format has three bytes.
func (w *Writer) Verbatim(format, text string) error {
	if !w.RESP3 {
		return w.BulkString(text)
	}
	if w.hasRoom(len(text)) {
		w.header('=', len(format)+1+len(text))
		w.buffer = append(append(append(append(w.buffer, format...), ':'), text...), "\r\n"...)
	}
	return nil
}
