//go:build unix

package interop

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheProgramServesFromAnArchive(t *testing.T) {
	skipAgainstRedis(t)
	out := t.TempDir()
	run := func(dir, program string, args ...string) {
		cmd := exec.CommandContext(t.Context(), program, args...) // A cold build may outlast patience.
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	only := func(pattern string) string {
		paths, err := filepath.Glob(filepath.Join(out, pattern))
		require.NoError(t, err)
		require.Len(t, paths, 1, pattern)
		return paths[0]
	}
	run("..", "make", "dist", "DIST="+out, "TARGETS="+runtime.GOOS+"/"+runtime.GOARCH)
	run(out, "tar", "-xzf", only("*.tar.gz"))
	only("*/docs/operating.md")
	only("*/packaging/miniredisd.service")

	t.Chdir(t.TempDir())
	_, output := startPiped(t, only("*/miniredisd"), only("*/packaging/miniredisd.conf"), "--port", "auto", "--bind", host)
	client := connectToAnnounced(t, output)
	require.NoError(t, client.Set(t.Context(), "a", "1", 0).Err())
	require.NoError(t, client.Save(t.Context()).Err())
	require.FileExists(t, "dump.rdb")
}
