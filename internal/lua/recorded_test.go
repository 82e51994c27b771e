package lua

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	redisCLI  = flag.String("redis-cli", "redis-cli", "the program through which -record asks Redis")
	redisPort = flag.String("record", "", "rewrite testdata with the answers of the Redis on this port of 127.0.0.1")
)

// driver runs the snippet in ARGV[1], and returns its results or its error as one printable line.
const driver = `
local function show(v, depth)
	if type(v) == 'string' then
		return '"' .. v:gsub('[^ -~]', function(c) return '\\' .. c:byte() end) .. '"'
	elseif type(v) == 'number' then
		return string.format('%.17g', v)
	elseif type(v) == 'table' and depth < 3 then
		local fields = {}
		for k, x in pairs(v) do fields[#fields + 1] = show(k, 3) .. '=' .. show(x, depth + 1) end
		table.sort(fields)
		return '{' .. table.concat(fields, ' ') .. '}'
	end
	return (v == nil or type(v) == 'boolean') and tostring(v) or type(v)
end
local function report(ok, ...)
	local shown = {ok and 'ok' or 'error'}
	for i = 1, select('#', ...) do shown[i + 1] = show(select(i, ...), 0) end
	return table.concat(shown, ' ')
end
local f, problem = loadstring(ARGV[1], '@user_script')
if not f then return 'syntax ' .. show(problem) end
return report(pcall(f))`

func answer(t testing.TB, snippet string) string {
	m := New(Options{})
	m.Protect(m.Globals())
	m.Globals().SetString("ARGV", NewList([]Value{String(snippet)}))
	f, err := m.Compile(driver, "@driver")
	require.NoError(t, err)
	result, failure := m.Call(f)
	require.Nil(t, failure, snippet)
	return result.String()
}

func redisAnswer(t testing.TB, snippet string) string {
	out, err := exec.Command(*redisCLI, "-h", "127.0.0.1", "-p", *redisPort, "EVAL", driver, "0", snippet).Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(out))
}

// TestRecorded runs the snippets in testdata, one a line with ¶ for a line break. The line after
// each, which starts with "-->", is what Redis 8.8 on x86-64 answered.
func TestRecorded(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			if *redisPort != "" {
				record(t, file)
			}
			var snippet string
			for _, line := range readLines(t, file) {
				if want, ok := strings.CutPrefix(line, "--> "); ok {
					assert.Equal(t, want, answer(t, snippet), snippet)
				}
				snippet = strings.ReplaceAll(line, "¶", "\n")
			}
		})
	}
}

func readLines(t testing.TB, file string) []string {
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(content), "\r\n", "\n")), "\n")
}

func record(t *testing.T, file string) {
	var out strings.Builder
	for _, line := range readLines(t, file) {
		if strings.HasPrefix(line, "--> ") {
			continue
		}
		out.WriteString(line + "\n")
		if line != "" && !strings.HasPrefix(line, "-- ") {
			out.WriteString("--> " + redisAnswer(t, strings.ReplaceAll(line, "¶", "\n")) + "\n")
		}
	}
	require.NoError(t, os.WriteFile(file, []byte(out.String()), 0o644))
}
