package interop

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runFixture runs the example that docs/test-mode.md gives for a language, which must be installed.
func runFixture(t *testing.T, language string) {
	t.Helper()
	skipAgainstRedis(t)
	classes := t.TempDir()
	classPath := classes + string(filepath.ListSeparator) + installed + "/java/lib/*"
	steps := map[string][][]string{
		"python": {{installed + "/python/bin/python", "-B", "-m", "pytest", "-p", "no:cacheprovider", "python/fixture"}},
		"node":   {{"node", "--test", "--test-reporter=spec", "node/fixture/example.test.js"}},
		"java": {{
			"javac", "-J-XX:TieredStopAtLevel=1", "-Xlint:all,-classfile,-path", "-Werror", "-proc:none", "-cp", classPath, "-d", classes,
			"java/fixture/MiniredisdTestBase.java", "java/fixture/ExampleTest.java",
		}, {
			"java", "-XX:TieredStopAtLevel=1", "-cp", classPath, "org.junit.platform.console.ConsoleLauncher", "execute",
			"--select-class", "ExampleTest", "--fail-if-no-tests", "--disable-banner", "--disable-ansi-colors",
		}},
	}[language]
	require.NotEmpty(t, steps)

	folder, err := filepath.Abs(filepath.Dir(miniredisd))
	require.NoError(t, err)
	for _, step := range steps {
		cmd := command(t, step[0], step[1:]...)
		cmd.Env = append(os.Environ(), "PATH="+folder+string(filepath.ListSeparator)+os.Getenv("PATH"))
		cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
		require.NoError(t, cmd.Run())
	}
}

func TestTheManualShowsTheFixturesThatAreRun(t *testing.T) {
	manual, err := os.ReadFile("../docs/test-mode.md")
	require.NoError(t, err)
	for language, pattern := range map[string]string{"python": "python/fixture/*.py", "java": "java/fixture/*.java", "js": "node/fixture/*.js"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			code, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Contains(t, string(manual), "`"+filepath.Base(path)+"`:\n\n```"+language+"\n"+string(code)+"```\n")
		}
	}
}
