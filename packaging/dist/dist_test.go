package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/config"
	"miniredisd/internal/version"
)

// Package interop builds a real program, and runs it from a tar file.
func nameTarget(system, arch string) ([]byte, error) { return []byte(system + " on " + arch), nil }

func TestArchivesRepeatAndMatchTheirSums(t *testing.T) {
	first, second, targets := t.TempDir(), t.TempDir(), []string{"darwin/arm64", "windows/amd64"}
	require.NoError(t, release(os.DirFS("../.."), first, targets, nameTarget))
	require.NoError(t, release(os.DirFS("../.."), second, targets, nameTarget))

	prefix, want := "miniredisd-"+version.Server, ""
	for _, name := range []string{prefix + "-darwin-arm64.tar.gz", prefix + "-windows-amd64.zip"} {
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256(read(t, first, name)), name)
	}
	require.Equal(t, want, string(read(t, first, "SHA256SUMS")))
	require.Equal(t, want, string(read(t, second, "SHA256SUMS")))

	packed := read(t, first, prefix+"-windows-amd64.zip")
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	require.NoError(t, err)
	for name, want := range map[string][]byte{"miniredisd.exe": []byte("windows on amd64"), "docs/commands.md": read(t, "../../docs/commands.md")} {
		got, err := fs.ReadFile(archive, prefix+"-windows-amd64/"+name)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	require.ErrorContains(t, release(os.DirFS("../.."), t.TempDir(), []string{"linux"}, nameTarget), "such as linux/amd64")
	require.ErrorContains(t, release(os.DirFS("."), t.TempDir(), []string{"linux/amd64"}, nameTarget), "the project's root")
}

func TestTheSampleConfigurationLoadsWithItsExamples(t *testing.T) {
	sample := read(t, "../miniredisd.conf")
	for wantAOF, text := range map[bool][]byte{false: sample, true: regexp.MustCompile(`(?m)^#(\w)`).ReplaceAll(sample, []byte("$1"))} {
		path := filepath.Join(t.TempDir(), "miniredisd.conf")
		require.NoError(t, os.WriteFile(path, text, 0o600))
		settings, err := config.ParseFlags([]string{path})
		require.NoError(t, err)
		require.Empty(t, settings.Ignored)
		require.Equal(t, wantAOF, settings.AppendOnly)
		require.Equal(t, config.Default().SavePoints, settings.SavePoints)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	contents, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return contents
}
