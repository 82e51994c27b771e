package snapshot

// Burden returns the bytes that are in memory only until the disk has taken them: old values that
// commands have given up, and large ones whose keys have been deleted.
func (s *Snapshot) Burden() int64 {
	return int64(s.writer.unwritten() + len(s.encoder.Buffer) + s.large.deletedBytes)
}

// Lighten is a Step that puts the Burden before the walk.
func (s *Snapshot) Lighten() {
	if l := &s.large; !l.urgent() {
		for ref := range l.deleted {
			l.hurried = append(l.hurried, ref)
			break
		}
	}
	s.Step()
}
