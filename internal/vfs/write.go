package vfs

import "io"

// WriteFile replaces the file at path, by way of a [Draft].
func WriteFile(files FS, path string, contents io.Reader) error {
	draft, err := NewDraft(files, path)
	if err != nil {
		return err
	}
	defer draft.Abort()
	if _, err := io.Copy(draft, contents); err != nil {
		return err
	}
	return draft.Commit()
}
