package transcript

import (
	"bufio"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func render(t *testing.T, wire string, o order) string {
	t.Helper()
	r, err := readReply(bufio.NewReader(strings.NewReader(wire)))
	require.NoError(t, err)
	return r.sorted(o).String()
}

func TestEachTypeHasItsOwnForm(t *testing.T) {
	for wire, want := range map[string]string{
		"+OK\r\n":                        `OK`,
		"+(nil)\r\n":                     `(status) "(nil)"`,
		"+a> b\r\n":                      `(status) "a> b"`,
		"-ERR no\r\n":                    `(error) ERR no`,
		"-ERR no \r\n":                   `(error) "ERR no "`,
		":1\r\n":                         `(integer) 1`,
		",1\r\n":                         `(double) 1`,
		"(1\r\n":                         `(bignum) 1`,
		"#t\r\n":                         `(true)`,
		"#f\r\n":                         `(false)`,
		"$5\r\n{{\xff\r\n\r\n":           `"{\x7b\xff\r\n"`,
		"=5\r\ntxt:a\r\n":                `(verbatim) "txt:a"`,
		"$-1\r\n":                        `(nil)`,
		"*-1\r\n":                        `(nil array)`,
		"_\r\n":                          `(null)`,
		"~0\r\n":                         `(empty set)`,
		">1\r\n*2\r\n+a\r\n+b\r\n":       "1> 1) a\n   2) b",
		"%1\r\n+k\r\n~2\r\n+a\r\n+b\r\n": "1# k =>\n   1~ a\n   2~ b",
	} {
		assert.Equal(t, want, render(t, wire, inOrder))
	}
}

func TestBrokenRepliesAreNotAClosedConnection(t *testing.T) {
	for _, wire := range []string{"+OK", "+OK\n", "\r\n", "?1\r\n", "$-2\r\n", "$1\r\n", "$1\r\nab\r\n", "*2\r\n:1\r\n"} {
		_, err := readReply(bufio.NewReader(strings.NewReader(wire)))
		require.Error(t, err, "%q", wire)
		assert.NotErrorIs(t, err, io.EOF, "%q", wire)
	}
}

func TestUnorderedReplies(t *testing.T) {
	const flat = "*4\r\n+d\r\n+a\r\n+b\r\n+c\r\n"
	assert.Equal(t, "1) a\n2) b\n3) c\n4) d", render(t, flat, anyOrder))
	assert.Equal(t, "1) b\n2) c\n3) d\n4) a", render(t, flat, anyOrderOfPairs))
	assert.Equal(t, "1# b => c\n2# d => a", render(t, "%2"+flat[2:], anyOrder))
	assert.Equal(t, "1) z\n2) 1) b\n   2) c\n   3) d\n   4) a", render(t, "*2\r\n+z\r\n"+flat, anyOrderOfPairs))
	assert.Equal(t, "1) 1) b\n   2) c\n2) 1) d\n   2) a",
		render(t, "*2\r\n*2\r\n+d\r\n+a\r\n*2\r\n+b\r\n+c\r\n", anyOrderOfPairs))
}

func TestQuoting(t *testing.T) {
	var everyByte []byte
	for c := range 256 {
		everyByte = append(everyByte, byte(c))
	}
	words, err := splitWords(` a\*  "" 'it\'s \n' ` + quote(string(everyByte)))
	require.NoError(t, err)
	assert.Equal(t, []string{`a\*`, "", `it's \n`, string(everyByte)}, words)

	for _, line := range []string{`"open`, `'open`, `"a"b`} {
		_, err := splitWords(line)
		assert.Error(t, err, line)
	}
}

func TestHoles(t *testing.T) {
	v := variables{}
	for _, c := range []struct {
		want, got string
		matches   bool
	}{
		{"n {{-5..10}}", "n 10", true},
		{"n {{-5..10}}", "n 10.5", false},
		{"n {{-5..10}}", "n -6", false},
		{"a{{*}}", "abc", true},
		{"a{{*}}", "a\nc", false},
		{"a{{...}}", "a\nc", true},
		{"{{(a|b){2}}} {{1..2}}", "ab 2", true},
		{"{{a|b}}", "ab", false},
		{"a.c", "abc", false},
		{"id {{$id}}", "id 7", true},
		{"id {{$id}}", "id 8", false},
	} {
		assert.Equal(t, c.matches, v.check(c.want, c.got) == nil, "%q against %q", c.want, c.got)
	}

	command, err := v.expand("{{$id}} {{3*x}} {{2*f# v# }}")
	require.NoError(t, err)
	assert.Equal(t, "7 xxx f1 v1 f2 v2 ", command)
	_, err = v.expand("{{$unknown}}")
	assert.Error(t, err)
}

func TestParseErrorsNameTheLine(t *testing.T) {
	for _, text := range []string{"\nOK", "> GET k &\nOK", "\n@junk", "\n@sleep long"} {
		_, err := Parse("file", text)
		assert.ErrorContains(t, err, "file:2: ", text)
	}
}

// cannedServer sends its one client these bytes and an end of input, whatever it is asked.
func cannedServer(t *testing.T, wire string) (addr string) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if c, err := listener.AcceptTCP(); assert.NoError(t, err) {
			_, err = io.WriteString(c, wire)
			assert.NoError(t, err)
			assert.NoError(t, c.CloseWrite())
			_, _ = io.Copy(io.Discard, c) // Until the client hangs up, cleanly or not.
			assert.NoError(t, c.Close())
		}
	}()
	t.Cleanup(func() {
		assert.NoError(t, listener.Close())
		<-done
	})
	return listener.Addr().String()
}

func TestRecordThenRun(t *testing.T) {
	const (
		written  = "# Why.\n> A\nstale\n> B &\n<\n\n> C\n(integer) {{1..9}}\n> D\n@ours why\nMINE\n<\n"
		recorded = "# Why.\n> A\n(nil)\n> B &\n<\n\"1\"\n@resp3\n(double) 1\n\n" +
			"> C\n(integer) {{1..9}}\n> D\nTHEIRS\n@ours why\nMINE\n<\n(closed)\n"
		resp2 = "$-1\r\n$1\r\n1\r\n:5\r\n"
		resp3 = "%0\r\n_\r\n,1\r\n:6\r\n"
	)
	script, err := Parse("file", written)
	require.NoError(t, err)
	for range 2 {
		require.NoError(t, script.Record(cannedServer(t, resp2+"+THEIRS\r\n"), RESP2))
		require.NoError(t, script.Record(cannedServer(t, resp3+"+THEIRS\r\n"), RESP3))
		require.Equal(t, recorded, script.String())
		script, err = Parse("file", recorded)
		require.NoError(t, err)
	}

	require.NoError(t, script.Run(cannedServer(t, resp2+"+MINE\r\n"), RESP2))
	require.NoError(t, script.Run(cannedServer(t, resp3+"+MINE\r\n"), RESP3))
	require.ErrorContains(t, script.Run(cannedServer(t, resp2+"+THEIRS\r\n"), RESP2), "file:12: ")
	require.ErrorContains(t, script.Run(cannedServer(t, "%0\r\n"+resp2+"+MINE\r\n"), RESP3), "file:2: ")
	require.ErrorContains(t, script.Record(cannedServer(t, "_\r\n_\r\n:10\r\n+THEIRS\r\n"), RESP2), "file:10: ")
}
