package aof

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs"
)

const (
	manifestPath = "data/dir/a.manifest"
	singlePath   = "data/a"
)

func folderOf(files vfs.FS) *Folder { return NewFolder(files, "data", "dir", "a") }

// wire spells commands such as "SET k v" as a log does.
func wire(commands ...string) (text string) {
	for _, command := range commands {
		words := strings.Fields(command)
		text += fmt.Sprintf("*%d\r\n", len(words))
		for _, word := range words {
			text += fmt.Sprintf("$%d\r\n%s\r\n", len(word), word)
		}
	}
	return text
}

// standIn takes the place of an RDB: it holds the commands that made the data.
func standIn(commands ...string) string { return "REDIS" + strings.Join(commands, ",") + "." }

// A tape is a Visitor that notes all commands but SELECT, and refuses BAD.
type tape struct {
	commands []string
	offsets  []int64
}

func (*tape) Begin(string, int64) {}

func (t *tape) Snapshot(r *bufio.Reader) error {
	text, err := r.ReadString('.')
	if err == nil {
		t.commands = strings.FieldsFunc(text[len("REDIS"):], func(c rune) bool { return c == ',' || c == '.' })
	}
	return err
}

func (t *tape) Command(offset int64, args [][]byte) error {
	switch string(args[0]) {
	case "BAD":
		return errors.New("unknown command")
	case "SELECT":
	default:
		t.commands, t.offsets = append(t.commands, string(bytes.Join(args, []byte(" ")))), append(t.offsets, offset)
	}
	return nil
}

// load does what a server does at its start.
func load(f *Folder) (commands []string, found bool, err error) {
	if found, err = f.Find(); !found {
		return nil, false, err
	}
	var played tape
	var damage *Damage
	if err = f.Replay(&played); errors.As(err, &damage) && damage.Torn {
		err = f.Cut(damage)
	}
	return played.commands, true, err
}

func mustLoad(t *testing.T, files vfs.FS) []string {
	t.Helper()
	commands, _, err := load(folderOf(files))
	require.NoError(t, err)
	return commands
}

// A writer uses a log as a server does.
type writer struct {
	*Log
	recorded     []string
	acknowledged int
}

func (w *writer) set() error {
	command := fmt.Sprintf("SET k %d", len(w.recorded))
	w.Record(len(w.recorded)%3, bytes.Fields([]byte(command)))
	w.recorded = append(w.recorded, command)
	err := w.Flush()
	if err == nil {
		w.acknowledged = len(w.recorded)
	}
	return err
}

// rewrite calls between after each step.
func (w *writer) rewrite(between func()) error {
	r, err := w.NewRewrite(RDB)
	if err != nil {
		return err
	}
	if w.current.Load() != nil {
		between()
	}
	snapshot := standIn(w.recorded...)
	if err = r.Switch(); err == nil {
		between()
		_, err = r.Write([]byte(snapshot))
		between()
	}
	if err != nil {
		r.Abort()
		return err
	}
	return r.Commit()
}

// newWriter starts an empty AOF.
func newWriter(t *testing.T, files vfs.FS, policy Policy) *writer {
	w := &writer{Log: folderOf(files).NewLog(policy)}
	t.Cleanup(func() { _ = w.Close() })
	require.NoError(t, w.rewrite(func() {}))
	return w
}
