package server_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs/vfstest"
)

// fixtureIn returns a file system that has a folder's files in dir.
func fixtureIn(t *testing.T, dir, folder string) *vfstest.FS {
	files, from := vfstest.New(), os.DirFS(folder)
	require.NoError(t, fs.WalkDir(from, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents, err := fs.ReadFile(from, path)
		files.Put(filepath.Join(dir, path), contents)
		return err
	}))
	return files
}

// words returns a reply's strings and numbers, however they are nested.
func (p *peer) words(args ...string) (words []string) {
	p.send(request(args...))
	for left := 1; left > 0; left-- {
		line := p.line()
		n, _ := strconv.Atoi(line[1:])
		switch {
		case line[0] == '*':
			left += n
		case line[0] == '$' && n >= 0:
			text := p.line()
			for len(text) < n {
				text += "\r\n" + p.line()
			}
			words = append(words, text)
		default:
			words = append(words, line)
		}
	}
	return words
}

// describeAll gives every key's value and deadlines, and what an AOF keeps of a stream's groups.
func (p *peer) describeAll(notLogged *regexp.Regexp) map[string]string {
	all := map[string]string{}
	for db := range 16 {
		p.words("SELECT", strconv.Itoa(db))
		for _, key := range p.words("KEYS", "*") {
			parts := slices.Concat(p.words("DEBUG", "DIGEST-VALUE", key), p.words("PEXPIRETIME", key))
			switch p.words("TYPE", key)[0] {
			case "+stream":
				parts = append(parts, p.words("XINFO", "STREAM", key, "FULL", "COUNT", "0")...)
			case "+hash":
				fields := slices.Sorted(slices.Values(p.words("HKEYS", key)))
				parts = append(parts, p.words(append([]string{"HPEXPIRETIME", key, "FIELDS", strconv.Itoa(len(fields))}, fields...)...)...)
			}
			all[strconv.Itoa(db)+" "+key] = notLogged.ReplaceAllString(strings.Join(parts, " "), "")
		}
	}
	return all
}

// Each AOF must give what its server's dump gives, which package rdb checks against a listing.
func TestAOFsOfRealServersAndOfOurFirstVersion(t *testing.T) {
	for folder, dump := range map[string]string{
		"redis-6.2": "redis-6.2", "redis-7.2": "redis-7.2", "redis-7.4": "redis-7.4", "redis-8.8": "redis-8.8", "valkey-9.1": "valkey-9.1",
		"redis-7.2-commands": "redis-7.2", "redis-8.8-commands": "redis-8.8", "valkey-9.1-commands": "valkey-9.1",
		"miniredisd": "redis-8.8", "miniredisd-commands": "redis-8.8",
	} {
		t.Run(folder, func(t *testing.T) {
			notLogged := `radix-tree-\w+|seen-time|active-time`
			if dump <= "redis-7.2" {
				notLogged += `|entries-read|lag`
			}
			ignored := regexp.MustCompile(`(` + notLogged + `) \S+`)
			dir, path := t.TempDir(), filepath.Join("testdata", "aof", folder)
			_, dumped := mustStartSaving(t, fixtureIn(t, dir, filepath.Join("..", "persist", "rdb", "testdata", dump)), dir)
			want := dumped.describeAll(ignored)
			require.Greater(t, len(want), 50)

			files := fixtureIn(t, dir, path)
			s, p := mustStartLogging(t, files, dir)
			require.Equal(t, want, p.describeAll(ignored))
			require.NoError(t, s.Check())
			p.exchange("SET more 1\r\n", "+OK\r\n")
			p.requireSurvives(files.AfterKill(), dir)

			if folder != "redis-6.2" && !strings.HasPrefix(folder, "miniredisd") {
				p.exchange("FCALL echo1 0 a\r\n", bulk("a"))
				dumped.exchange("FCALL echo1 0 a\r\n", bulk("a"))
			}
		})
	}
}
