package latency

import (
	"fmt"
	"time"
)

// An Entry is one slow call.
type Entry struct {
	ID                  int64
	At                  time.Time
	Took                time.Duration
	Args                []string
	Address, ClientName string
}

// A SlowLog is the latest entries. The zero value is empty.
type SlowLog struct {
	entries []Entry // oldest first
	nextID  int64
}

// Add numbers an entry and adds it, keeping no more than so many.
func (l *SlowLog) Add(entry Entry, most int) {
	entry.ID = l.nextID
	l.nextID++
	l.entries = append(l.entries, entry)
	l.Trim(most)
}

// Trim drops the oldest entries until no more than so many are left.
func (l *SlowLog) Trim(most int) {
	extra := max(len(l.entries)-most, 0)
	clear(l.entries[:extra])
	l.entries = l.entries[extra:]
}

// Entries returns the entries, oldest first.
func (l *SlowLog) Entries() []Entry { return l.entries }

// Abridge copies a call's arguments, saying how many more there are of them or of their bytes.
func Abridge(args [][]byte, mostArgs, mostBytes int) []string {
	kept := make([]string, min(len(args), mostArgs))
	for i := range kept {
		switch arg := args[i]; {
		case i == mostArgs-1 && len(args) > mostArgs:
			kept[i] = fmt.Sprintf("... (%d more arguments)", len(args)-i)
		case len(arg) > mostBytes:
			kept[i] = fmt.Sprintf("%s... (%d more bytes)", arg[:mostBytes], len(arg)-mostBytes)
		default:
			kept[i] = string(arg)
		}
	}
	return kept
}

// A Tally sums up some slow calls.
type Tally struct {
	Count        int64
	Sum, Longest time.Duration
}

// Add counts one more.
func (t *Tally) Add(took time.Duration) {
	t.Count, t.Sum, t.Longest = t.Count+1, t.Sum+took, max(t.Longest, took)
}
