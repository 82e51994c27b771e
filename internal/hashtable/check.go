package hashtable

import "fmt"

// Check verifies the table.
func (t *Table) Check() error {
	if err := t.checkEntries(); err != nil || t.DeadlineOf == nil {
		return err
	}
	return t.checkDeadlines()
}

// checkEntries verifies that every entry is where its key says, and that the counts are right.
func (t *Table) checkEntries() error {
	count, overflows := 0, 0
	for index := range t.buckets {
		head := t.bucketAt(index)
		for b := head; b != nil; b = t.next(b) {
			if b != head {
				overflows++
			}
			for held := b.entries(); held != 0; held = held.rest() {
				ref := b.ref(held.first())
				hash := t.Hash(ref)
				if t.index(hash) != index || t.Find(hash, t.Key(ref)) != ref {
					return fmt.Errorf("hashtable: %q is in bucket %d, where a lookup does not find it", t.Key(ref), index)
				}
				count++
			}
		}
	}
	if count != t.count || overflows != t.overflows {
		return fmt.Errorf("hashtable: found %d entries and %d overflow buckets, but the header says %d and %d",
			count, overflows, t.count, t.overflows)
	}
	return nil
}

// checkDeadlines verifies that a sweep would find every entry on time.
func (t *Table) checkDeadlines() error {
	for ref := range t.All() {
		index, deadline := t.index(t.Hash(ref)), t.DeadlineOf(t.Arena.Bytes(ref))
		if bound := max(t.segmentOf(index).due, t.bucketAt(index).due.time()); deadline < bound {
			return fmt.Errorf("hashtable: %q is due at %d, but is not looked for until %d", t.Key(ref), deadline, bound)
		}
	}
	return nil
}
