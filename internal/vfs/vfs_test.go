package vfs_test

import (
	"io"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs"
	"miniredisd/internal/vfs/vfstest"
)

func replace(files vfs.FS, path, text string) error {
	draft, err := vfs.NewDraft(files, path)
	if err != nil {
		return err
	}
	defer draft.Abort()
	_, _ = io.WriteString(draft, text) // Commit must remember a failure.
	return draft.Commit()
}

func TestTheRealAndTheFakeAgree(t *testing.T) {
	for name, files := range map[string]vfs.FS{"OS": vfs.OS{}, "vfstest": vfstest.New()} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "folder")
			path := filepath.Join(dir, "file")
			require.NoError(t, files.Mkdir(dir))
			require.NoError(t, files.Mkdir(dir))
			_, err := files.Append(path)
			require.ErrorIs(t, err, fs.ErrNotExist)
			require.ErrorIs(t, files.Remove(path), fs.ErrNotExist)

			require.NoError(t, replace(files, path, "old"))
			require.NoError(t, replace(files, path, "abc"))
			file, err := files.Append(path)
			require.NoError(t, err)
			_, err = io.WriteString(file, "def")
			require.NoError(t, err)
			require.NoError(t, file.Truncate(4))
			_, err = io.WriteString(file, "!")
			require.NoError(t, err)
			require.NoError(t, file.Close())

			file, err = files.Open(path)
			require.NoError(t, err)
			text, err := io.ReadAll(file)
			require.NoError(t, err)
			require.Equal(t, "abcd!", string(text))
			require.NoError(t, file.Close())

			for range 2 {
				lock, err := files.Lock(path)
				require.NoError(t, err)
				_, err = files.Lock(path)
				require.ErrorIs(t, err, vfs.ErrLocked)
				require.NoError(t, lock.Close())
			}
			names, err := files.List(dir)
			require.NoError(t, err)
			require.Equal(t, []string{"file"}, names)
		})
	}
}

func TestADraftIsAllOrNothing(t *testing.T) {
	for _, fault := range []func(*vfstest.FS, int){(*vfstest.FS).CrashAt, (*vfstest.FS).FailAt} {
		for step, done := 1, false; !done; step++ {
			files := vfstest.New()
			files.Put("file", []byte("old"))
			fault(files, step)
			allowed := []string{"new"}
			if done = replace(files, "file", "new") == nil; !done {
				allowed = append(allowed, "old")
			}
			require.Contains(t, allowed, string(files.AfterKill().Files()["file"]))
			for seed := range uint64(16) {
				require.Contains(t, allowed, string(files.AfterPowerCut(seed).Files()["file"]))
			}
		}
	}
}

func TestAPowerCutLosesWhatWasNotSynced(t *testing.T) {
	files := vfstest.New()
	file, err := files.Create("file")
	require.NoError(t, err)
	write := func(text string) error {
		_, err := io.WriteString(file, text)
		require.NoError(t, err)
		return file.Sync()
	}
	require.NoError(t, write("a"))
	require.Empty(t, files.AfterPowerCut(0).Files())
	require.NoError(t, files.SyncDir("."))
	files.FailAt(2)
	require.ErrorIs(t, write("b"), vfstest.ErrIO)
	require.NoError(t, write("c"))
	require.Equal(t, "abc", string(files.AfterKill().Files()["file"]))
	require.Equal(t, "a\x00c", string(files.AfterPowerCut(0).Files()["file"]))
}
