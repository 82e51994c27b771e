package aof

import "errors"

// A server that stops in the middle of a script, or panics in a transaction, has recorded a MULTI
// that no EXEC will follow. A reader would take that for damage, so the log takes it back.

func (l *Log) noteTransaction(command []byte) {
	switch string(command) {
	case "MULTI":
		l.unfinished, l.beforeIt = true, l.current.Load().written.Load()+int64(len(l.pending))
	case "EXEC":
		l.unfinished = false
	}
}

// dropUnfinished must be followed by no Record.
func (l *Log) dropUnfinished(s *segment) error {
	if !l.unfinished {
		return nil
	}
	kept := l.beforeIt - s.written.Load()
	if l.pending = l.pending[:max(kept, 0)]; kept >= 0 {
		return nil
	}
	return errors.Join(s.file.Truncate(l.beforeIt), s.file.Sync())
}
