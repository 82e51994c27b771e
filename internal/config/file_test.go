package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func tempFile(t *testing.T, text string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "redis.conf"), text)
}

// expected.json has what Redis 8.8 made of each file.
func TestFilesGiveWhatTheyGiveRedis(t *testing.T) {
	t.Chdir("testdata/conf")
	var expected map[string]struct {
		Starts bool
		Values map[string]*string `json:"config_get"`
	}
	recorded, err := os.ReadFile("expected.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(recorded, &expected))

	refusals := map[string]string{
		"bad-boolean.conf":          "line 2: appendonly",
		"bad-fraction.conf":         "line 2: maxmemory",
		"bad-include.conf":          "absent.conf",
		"bad-loadmodule.conf":       "line 2: loadmodule cannot be honoured",
		"bad-quote.conf":            "line 2: unbalanced quotes",
		"bad-trailing-comment.conf": "a comment needs a line of its own",
		"bad-unknown.conf":          "the nearest is maxmemory",
		"old-names.conf":            "line 2: slaveof cannot be honoured",
	}
	for name, redis := range expected {
		t.Run(name, func(t *testing.T) {
			c, err := ParseFlags([]string{name})
			if want, refused := refusals[name]; refused {
				require.ErrorContains(t, err, name)
				require.ErrorContains(t, err, want)
				if !redis.Starts {
					return
				}
				c, err = ParseFlags([]string{name, "--replicaof", "no", "one", "--min-replicas-to-write", "0"})
			}
			require.NoError(t, err)
			for setting, want := range redis.Values {
				got := c.Get([][]byte{[]byte(setting)})
				if setting == "client-output-buffer-limit" { // Our default for normal clients is not 0.
					_, *want, _ = strings.Cut(*want, "slave")
					_, got[0].Value, _ = strings.Cut(got[0].Value, "slave")
				}
				if len(got) > 0 {
					assert.Equal(t, *want, got[0].Value, setting)
				} else {
					assert.NoError(t, newReader().applyForeign(setting, nil, ""), setting)
				}
			}
		})
	}
}

func TestAFileMayBeSavedAnyWay(t *testing.T) {
	const clean = "# A comment.\nmaxclients 7\nrequirepass \"pä ss\"\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, text := range []string{
		"\ufeff" + clean, utf16, strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", " \t\n\t "),
	} {
		c, err := ParseFlags([]string{tempFile(t, text)})
		require.NoError(t, err, "%q", text)
		assert.Equal(t, 7, c.MaxClients)
		assert.Equal(t, "pä ss", c.RequirePass)
	}
}

func TestFlagsOverrideTheFile(t *testing.T) {
	c, err := ParseFlags([]string{tempFile(t, "hz 20\nsave 1 2\ncluster-enabled yes\nlazyfree-lazy-expire yes\n"),
		"--hz", "30", "--save", "3", "4", "--cluster-enabled", "no"})
	require.NoError(t, err)
	assert.Equal(t, 30, c.Hz)
	assert.Equal(t, []SavePoint{{1, 2}, {3, 4}}, c.SavePoints)
	assert.Equal(t, []string{"cluster-enabled", "lazyfree-lazy-expire"}, c.Ignored)
}

func TestAPipeIsRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a pipe has no such path there")
	}
	read, written, err := os.Pipe()
	require.NoError(t, err)
	path := fmt.Sprint("/dev/fd/", read.Fd())
	for _, args := range [][]string{{path}, {"--include", path}} {
		_, err = ParseFlags(args)
		assert.ErrorContains(t, err, "not an ordinary file")
	}
	require.NoError(t, errors.Join(read.Close(), written.Close()))

	_, err = ParseFlags([]string{os.DevNull})
	assert.NoError(t, err)
}

func TestAFlagOverridesAMissingDir(t *testing.T) {
	dir := t.TempDir()
	path := tempFile(t, "dir "+quote(filepath.Join(dir, "missing")))
	_, err := ParseFlags([]string{path})
	require.ErrorContains(t, err, "line 1: dir")
	c, err := ParseFlags([]string{path, "--dir", dir})
	require.NoError(t, err)
	assert.Equal(t, dir, c.Dir)
	assert.NoError(t, c.Rewrite(nil))
}

func TestCertificatesThatWouldNotBeReloadedStopTheStart(t *testing.T) {
	_, err := ParseFlags([]string{"--tls-auto-reload-interval", "86400"})
	assert.ErrorContains(t, err, "cannot be honoured")
}

func TestErrorsShowNoPassword(t *testing.T) {
	for _, line := range []string{"requirepass my secret", "requirepass=secret", "requirepas secret", `requirepass "secret`, "tls-key-file-pass secret"} {
		_, err := ParseFlags([]string{tempFile(t, line)})
		require.ErrorContains(t, err, "line 1")
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestAFileMayNotIncludeItself(t *testing.T) {
	path := tempFile(t, "")
	_, err := ParseFlags([]string{write(t, path, "include "+quote(path))})
	assert.ErrorContains(t, err, "includes itself")
}

func TestNoSettingIsBothRealAndForeign(t *testing.T) {
	for _, s := range Settings() {
		for _, name := range s.names() {
			assert.ErrorIs(t, newReader().applyForeign(name, nil, ""), errUnknown, name)
		}
	}
}

// rewritten returns a file's text after CONFIG SET and CONFIG REWRITE, which must read back the same.
func rewritten(t *testing.T, path string, users [][]string, pairs ...string) string {
	t.Helper()
	c, err := ParseFlags([]string{path})
	require.NoError(t, err)
	for i := 0; i < len(pairs); i += 2 {
		require.NoError(t, c.Set([][]byte{[]byte(pairs[i]), []byte(pairs[i+1])}))
	}
	require.NoError(t, c.Rewrite(users))
	again, err := ParseFlags([]string{path})
	require.NoError(t, err)
	everything := [][]byte{[]byte("*")}
	assert.Equal(t, c.Get(everything), again.Get(everything))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestRewriteChangesOnlyWhatItMust(t *testing.T) {
	const before = "# Speed.\r\nHZ  20\r\nmaxmemory 1gb\r\n\r\nsave 1 2\r\n# Ours.\r\nsave 3 4\r\nlua-time-limit 9\r\njemalloc-bg-thread yes\r\n"
	path := tempFile(t, before)
	assert.Equal(t, before, rewritten(t, path, nil))
	assert.Equal(t, "# Speed.\r\nHZ  20\r\nmaxmemory 1gb\r\n\r\n# Ours.\r\nsave \"\"\r\nbusy-reply-threshold 8\r\njemalloc-bg-thread yes\r\n"+
		"\r\n# Generated by CONFIG REWRITE\r\nuser app on\r\nrequirepass \"a\\x0ahz 1\"\r\n",
		rewritten(t, path, [][]string{{"app", "on"}}, "save", "", "lua-time-limit", "8", "requirepass", "a\nhz 1"))

	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Zero(t, info.Mode().Perm()&0o007, "it now holds a password")
}

func TestRewriteOutranksIncludedFiles(t *testing.T) {
	include := "include " + quote(tempFile(t, "hz 30\nsave 1 2\nuser app on\n")) + "\n"
	path := tempFile(t, "hz 20\n"+include)
	assert.Equal(t, include+"\n"+rewriteHeading+"\nhz 40\nsave \"\"\nsave 5 6\n", rewritten(t, path, nil, "hz", "40", "save", "5 6"))

	c, err := ParseFlags([]string{path})
	require.NoError(t, err)
	assert.ErrorContains(t, c.Rewrite([][]string{{"app", "off"}}), "included file")
}

func TestRewriteLeavesOutWhatTheServerWorkedOut(t *testing.T) {
	const before = "port auto\ntest-mode yes\n"
	path := tempFile(t, before)
	c, err := ParseFlags([]string{path, "--inspector-port", "auto"})
	require.NoError(t, err)
	c.Port, c.MaxClients = 40000, 992
	expect := func(added string) {
		require.NoError(t, c.Rewrite(nil))
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, before+"\n"+rewriteHeading+"\ninspector-port auto\n"+added, string(text))
	}
	expect("")
	require.NoError(t, c.Set([][]byte{[]byte("maxclients"), []byte("9")}))
	expect("maxclients 9\n")
}

func TestRewriteFollowsALink(t *testing.T) {
	target, link := tempFile(t, "hz 20\n"), filepath.Join(t.TempDir(), "link.conf")
	require.NoError(t, os.Symlink(target, link))
	rewritten(t, link, nil, "hz", "21")
	text, err := os.ReadFile(target)
	require.NoError(t, err)
	assert.Equal(t, "hz 21\n", string(text))
}

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"", "plain", `a "b" \ 'c'`, "\x00\r\n\xff", "#"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, word string) {
		words, err := wordsOf(joinWords("name", []string{word}))
		require.NoError(t, err)
		require.Equal(t, []string{"name", word}, words)
	})
}

func FuzzLine(f *testing.F) {
	for _, seed := range []string{"save 1 2", `maxmemory "1\x67b"`, "client-output-buffer-limit pubsub 1 2 3", "slaveof no one"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if isInclude(line) {
			t.Skip("it would read this machine's files")
		}
		if err := newReader().readLine("here", line); err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "here: "), err)
		}
	})
}
