package vfs_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs"
)

func TestLongDraftsReplaceEachOtherWhole(t *testing.T) {
	const size, parts = 1 << 20, 5
	path := filepath.Join(t.TempDir(), "file")
	for _, fill := range []string{"a", "b"} {
		draft, err := vfs.NewDraft(vfs.OS{}, path)
		require.NoError(t, err)
		for range parts {
			_, err = draft.Write(bytes.Repeat([]byte(fill), size))
			require.NoError(t, err)
		}
		require.NoError(t, draft.Commit())
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		require.True(t, bytes.Equal(bytes.Repeat([]byte(fill), size*parts), content))
	}
}
