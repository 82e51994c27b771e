package aof

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs/vfstest"
)

func replayOne(t *testing.T, contents string) (*tape, *Damage) {
	files := vfstest.New()
	files.Put(singlePath, []byte(contents))
	f, err := At(files, singlePath)
	require.NoError(t, err)
	var played tape
	var damage *Damage
	if err := f.Replay(&played); err != nil {
		require.ErrorAs(t, err, &damage)
	}
	require.Zero(t, files.Steps(), "reading changed something")
	return &played, damage
}

func TestAFileMayEndAnywhere(t *testing.T) {
	parts := []struct {
		text     string
		commands []string
	}{
		{standIn("SET a 0"), []string{"SET a 0"}},
		{"#TS:1\r\n", nil},
		{wire("SET a *1"), []string{"SET a *1"}},
		{wire("multi", "INCR b") + "#TS:2\r\n" + wire("INCR c", "exec"), []string{"INCR b", "INCR c"}},
		{wire("MULTI", "EXEC"), nil},
		{wire("DEL a"), []string{"DEL a"}},
	}
	sound, want := parts[0].text, parts[0].commands
	for _, part := range parts[1:] {
		for cut := 1; cut < len(part.text); cut++ {
			for _, zeros := range []int{0, 1, 100} {
				played, damage := replayOne(t, sound+part.text[:cut]+strings.Repeat("\x00", zeros))
				require.Equal(t, want, played.commands)
				require.True(t, damage.Torn, "%q: %v", part.text[:cut], damage)
				require.EqualValues(t, len(sound), damage.Sound)
			}
		}
		sound, want = sound+part.text, slices.Concat(want, part.commands)
		played, damage := replayOne(t, sound)
		require.Nil(t, damage)
		require.Equal(t, want, played.commands)
	}
}

func TestCommandsAndTransactionsOutgrowTheWindow(t *testing.T) {
	large := "SET k " + strings.Repeat("x", 3*readSize)
	many := slices.Repeat([]string{"SET k " + strings.Repeat("y", 1000)}, 600)
	text := standIn() + wire(large, "MULTI") + strings.Repeat(wire(many[0]), len(many)) + wire("EXEC", large)
	played, damage := replayOne(t, text)
	require.Nil(t, damage)
	require.Equal(t, slices.Concat([]string{large}, many, []string{large}), played.commands)
	for i, offset := range played.offsets {
		require.True(t, strings.HasPrefix(text[offset:], wire(played.commands[i])))
	}
}

func TestDamageIsNamed(t *testing.T) {
	good, multi := wire("SET a 1"), wire("MULTI")
	for _, c := range []struct{ before, bad, cause string }{
		{"", "garbage", "expected a command"},
		{"", "SET a 1\r\n", "expected a command"},
		{"", "\x00\x00", "expected a command"},
		{"", "*0\r\n", "an empty command"},
		{"", "*1\n$4\nPING\n", "converted as text"},
		{"", "*1\r\n$2\r\nPING\r\n", "invalid CRLF"},
		{"", "*1\r\n$-4\r\nPING\r\n", "invalid bulk length"},
		{"", "*1\r\n$9999999999\r\nPING\r\n", "reaches over later commands"},
		{"", wire("EXEC"), "EXEC without MULTI"},
		{"", wire("BAD"), "unknown command"},
		{multi, multi, "MULTI inside a MULTI"},
		{multi, wire("BAD", "EXEC"), "unknown command"},
	} {
		played, damage := replayOne(t, good+c.before+c.bad+good)
		require.ErrorContains(t, damage, c.cause)
		require.Equal(t, &Damage{singlePath, int64(len(good + c.before)), damage.Cause, int64(len(good)), false}, damage)
		require.Len(t, played.commands, 1)
	}
}

func threeFiles(base, first, second string) *vfstest.FS {
	files := vfstest.New()
	files.Put(manifestPath, []byte("file b seq 1 type b\nfile i1 seq 1 type i\nfile i2 seq 2 type i\n"))
	files.Put("data/dir/b", []byte(base))
	files.Put("data/dir/i1", []byte(first))
	files.Put("data/dir/i2", []byte(second))
	return files
}

func TestOnlyTheLastWritesCanBeTorn(t *testing.T) {
	good := wire("SET a 1")
	require.Len(t, mustLoad(t, threeFiles(good, good+"*3", "")), 2)
	for _, files := range []*vfstest.FS{
		threeFiles(good+"*3", "", ""),
		threeFiles(good, good+"*3", good),
		threeFiles(good, good, "#FOLLOWS:1:999\r\n"+good),
		threeFiles("REDIS", "", ""),
	} {
		_, _, err := load(folderOf(files))
		require.ErrorAs(t, err, new(*Damage))
		require.Zero(t, files.Steps())
	}
}

func TestMissingFilesStopTheStart(t *testing.T) {
	files := threeFiles("", "", "")
	require.NoError(t, files.Remove("data/dir/i1"))
	_, _, err := load(folderOf(files))
	require.ErrorIs(t, err, fs.ErrNotExist)

	files = vfstest.New()
	newWriter(t, files, Always)
	require.NoError(t, files.Remove(manifestPath))
	_, _, err = load(folderOf(files))
	require.ErrorContains(t, err, "restore the manifest")
}

func TestRepairKeepsTheOriginals(t *testing.T) {
	good := wire("SET a 1")
	files := threeFiles(good, good+"garbage"+good, good)
	files.Put("data/dir/i1.original", []byte("from an earlier repair"))
	f, err := At(files, manifestPath)
	require.NoError(t, err)
	var damage *Damage
	require.ErrorAs(t, f.Replay(new(tape)), &damage)
	copies, err := f.Repair(damage)
	require.NoError(t, err)
	require.Len(t, copies, 2)

	files = files.AfterPowerCut(0)
	require.Len(t, mustLoad(t, files), 2)
	require.Equal(t, good, string(files.Files()[copies[0]]))
	require.Equal(t, good+"garbage"+good, string(files.Files()[copies[1]]))
	require.Equal(t, "from an earlier repair", string(files.Files()["data/dir/i1.original"]))
}

// FuzzReplay checks that cutting a file where the reader says leaves a sound one.
func FuzzReplay(f *testing.F) {
	f.Add(standIn("SET a 1") + "#TS:1\r\n" + wire("SELECT 1", "MULTI", "INCR a", "EXEC", "DEL a"))
	f.Add("#FOLLOWS:1:2\r\n" + wire("MULTI", "SET a b") + "*2\r\n$3\r\nDE\x00\x00")
	f.Fuzz(func(t *testing.T, contents string) {
		first, damage := replayOne(t, contents)
		if damage == nil || damage.Sound < 0 {
			return
		}
		require.LessOrEqual(t, damage.Sound, damage.Offset)
		second, again := replayOne(t, contents[:damage.Sound])
		require.Nil(t, again)
		if damage.Torn {
			require.Equal(t, first, second)
		}
	})
}

func TestManifests(t *testing.T) {
	want := manifest{{"a b", 2, base}, {"c", 3, incremental}}
	got, err := parseManifest([]byte("\ufeff# note\r\nfile old seq 1 type h\r\n\r\ntype i seq 3 file c startoffset 9\nfile \"a b\" seq 2 type b"))
	require.NoError(t, err)
	require.Equal(t, want, got)

	for text, cause := range map[string]string{
		"":                       "no files",
		"file a seq 1 type":      "line 1: expected pairs",
		"file ../a seq 1 type i": "without a folder",
		"seq 1 type i":           "without a folder",
		"file a seq x type i":    "positive number",
		"file a seq 1 type x":    "b, i or h",

		"file a seq 1 type b\nfile b seq 2 type b": "line 2: a second base",
		"file a seq 2 type i\nfile b seq 1 type i": "out of order",
		"file a seq 1 type i\nfile a seq 2 type i": "listed twice",
	} {
		_, err := parseManifest([]byte(text))
		require.ErrorContains(t, err, cause)
	}
}

// FuzzManifest checks that what we read, we can write and read again.
func FuzzManifest(f *testing.F) {
	f.Add([]byte("file \"a \\xff'\" seq 2 type b\nfile c seq 2 type i startoffset 316\nfile d seq 1 type h\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if m, err := parseManifest(text); err == nil {
			again, err := parseManifest(m.encode())
			require.NoError(t, err)
			require.Equal(t, m, again)
		}
	})
}
