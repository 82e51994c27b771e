package resp

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"
)

const maxBulk = 1 << 20

// A reading is all that a parser makes of some input.
type reading struct {
	requests [][]string
	consumed int
	err      error
}

// read parses input as it would arrive if it were cut at the given offsets, in rising order.
func read(input string, cuts ...int) (r reading) {
	var p Parser
	all := []byte(input)
	for _, end := range append(slices.Clip(cuts), len(all)) {
		for {
			args, size, err := p.Next(nil, all[r.consumed:end:end], maxBulk)
			if r.err = err; err != nil {
				return r
			}
			if size == 0 {
				break
			}
			r.requests, r.consumed = append(r.requests, texts(args)), r.consumed+size
		}
	}
	return r
}

func texts(args [][]byte) (all []string) {
	for _, arg := range args {
		all = append(all, string(arg))
	}
	return all
}

func encode(args []string) string {
	encoded := redcon.AppendArray(nil, len(args))
	for _, arg := range args {
		encoded = redcon.AppendBulkString(encoded, arg)
	}
	return string(encoded)
}

func every(step, length int) (cuts []int) {
	for at := step; at < length; at += step {
		cuts = append(cuts, at)
	}
	return cuts
}

func goodRequests() map[string][]string {
	requests := map[string][]string{
		"*2\r\n$3\r\nGET\r\n$1\r\nk\r\n": {"GET", "k"},
		"*1\r\n$6\r\n\r\n$1\x00\xff\r\n": {"\r\n$1\x00\xff"},
		"*0\r\n":                         nil,
		"*-1\r\n":                        nil,
		"\r\n":                           nil,
		"\n":                             nil,
		"GET k\n":                        {"GET", "k"},
		" SET 'a b' \"\\x41\" \r\n":      {"SET", "a b", "A"},
		"$3\r\n":                         {"$3"},
		"SET k HTTP/1.1\r\n":             {"SET", "k", "HTTP/1.1"},
	}
	for _, n := range []int{0, 9, 10, 99, 100} { // Lengths of one and two digits have a short cut.
		for _, args := range [][]string{{strings.Repeat("x", n)}, make([]string, n%100+1)} {
			requests[encode(args)] = args
		}
	}
	return requests
}

func badRequests() map[string]error {
	return map[string]error{
		"*\r\n":                           errArrayLength,
		"*x\r\n":                          errArrayLength,
		"*+1\r\n":                         errArrayLength,
		"*01\r\n":                         errArrayLength,
		"*1 \r\n":                         errArrayLength,
		"*2147483648\r\n":                 errArrayLength,
		"*99999999999999999999\r\n":       errArrayLength,
		"*1\r\n$\r\n":                     errBulkLength,
		"*1\r\n$-1\r\n":                   errBulkLength,
		"*1\r\n$-2\r\nab\r\n":             errBulkLength,
		"*1\r\n$01\r\na\r\n":              errBulkLength,
		"*1\r\n$1x\r\n":                   errBulkLength,
		"*1\r\n$1048577\r\n":              errBulkLength,
		"*1\r\n$9223372036854775807\r\n":  errBulkLength,
		"*1\r\n$-9223372036854775808\r\n": errBulkLength,
		"*1\r\n:1\r\na\r\n":               ProtocolError("expected '$', got ':'"),
		"*2\r\n$1\r\na\r\n*1\r\n":         ProtocolError("expected '$', got '*'"),
		"*1\rx":                           errLineEnd,
		"*1\r\n$1\rxa\r\n":                errLineEnd,
		"*1\r\n$1\r\nab\r\n":              errLineEnd,
		"GET \"k\r\n":                     errQuotes,
		"GET 'k'x\r\n":                    errQuotes,
		"POST / HTTP/1.1\r\n":             errHTTP,
		"OPTIONS * HTTP/1.1\r\n":          errHTTP,
		"host: localhost\r\n":             errHTTP,
	}
}

func TestParserReadsARequestOnlyOnceItIsWhole(t *testing.T) {
	for input, want := range goodRequests() {
		assert.Equal(t, reading{requests: [][]string{want}, consumed: len(input)}, read(input), "%q", input)
		for n := range len(input) {
			require.Zero(t, read(input[:n]), "%q", input[:n])
		}
	}
}

func TestParserRefusesBadRequests(t *testing.T) {
	for input, err := range badRequests() {
		input = "PING\r\n" + input + "PING\r\n"
		want := reading{requests: [][]string{{"PING"}}, consumed: len("PING\r\n"), err: err}
		assert.Equal(t, want, read(input), "%q", input)
		assert.Equal(t, want, read(input, every(1, len(input))...), "%q", input)
	}
}

func TestParserLimits(t *testing.T) {
	line := strings.Repeat("1", MaxLine)
	for input, want := range map[string]error{
		line + "\n":          nil,
		line + "1\n":         errLongInline,
		"*" + line:           errLongArray,
		"*1\r\n$" + line:     errLongBulk,
		"*2147483647\r\n":    nil,
		"*1\r\n$1048576\r\n": nil,
	} {
		assert.Equal(t, want, read(input).err, "%.20q", input)
		assert.Equal(t, want, read(input, every(1000, len(input))...).err, "%.20q", input)
	}
}

func TestEverySplitOfAPipelineGivesTheSameRequests(t *testing.T) {
	var want reading
	var pipeline string
	requests := goodRequests()
	for _, input := range slices.Sorted(maps.Keys(requests)) {
		pipeline += input
		want.requests = append(want.requests, requests[input])
	}
	want.consumed = len(pipeline)
	for n := 1; n < len(pipeline); n++ {
		require.Equal(t, want, read(pipeline, n), "cut at %d", n)
		require.Equal(t, want, read(pipeline, every(n, len(pipeline))...), "cut every %d", n)
	}
}

func TestParserKeepsEarlierArguments(t *testing.T) {
	for input, want := range map[string][]string{
		"*1\r\n$1\r\nb\r\n":       {"a", "b"},
		"b\r\n":                   {"a", "b"},
		"*2\r\n$1\r\nb\r\n":       {"a"},
		"*2\r\n$1\r\nb\r\n$x\r\n": {"a"},
	} {
		args, _, _ := new(Parser).Next([][]byte{[]byte("a")}, []byte(input), maxBulk)
		assert.Equal(t, want, texts(args), "%q", input)
	}
}

func TestParserAnnouncesTheSizeOfALargeRequest(t *testing.T) {
	input := []byte(encode([]string{"SET", "k", strings.Repeat("x", 5000)}))
	var p Parser
	_, _, err := p.Next(nil, input[:100], maxBulk)
	require.NoError(t, err)
	assert.EqualValues(t, len(input), p.Announced())
	_, _, err = p.Next(nil, input, maxBulk)
	require.NoError(t, err)
	assert.Zero(t, p.Announced())
}

// Each piece is overwritten soon after it has arrived, so a parser that went back over the
// pieces before the last one had come would fail on them.
func TestAMillionArgumentsInPiecesAreNotReadAgainAndAgain(t *testing.T) {
	const count, piece, element = 1_000_000, 1000, "$1\r\nx\r\n"
	whole := []byte("*1000000\r\n" + strings.Repeat(element, count))
	arriving, junk := bytes.Clone(whole), bytes.Repeat([]byte("?"), piece)

	var p Parser
	args := make([][]byte, 0, piece)
	for end := piece; end < len(whole); end += piece {
		_, size, err := p.Next(args, arriving[:end], maxBulk)
		require.NoError(t, err)
		require.Zero(t, size)
		copy(arriving[max(1, end-piece-len(element)):end-len(element)], junk)
	}
	args, size, err := p.Next(args, whole, maxBulk)
	require.NoError(t, err)
	assert.Equal(t, len(whole), size)
	assert.Equal(t, count, len(args))
}

func FuzzParser(f *testing.F) {
	for input := range goodRequests() {
		f.Add(input+input, uint8(0))
	}
	for input := range badRequests() {
		f.Add(input, uint8(2))
	}
	f.Fuzz(func(t *testing.T, input string, step uint8) {
		whole := read(input)
		require.Equal(t, whole, read(input, every(int(step)+1, len(input))...))

		// redcon has no limits and can panic, so it sees only the arrays that we accept.
		for rest := []byte(input[:whole.consumed]); len(rest) > 0; {
			args, size, err := new(Parser).Next(nil, rest, maxBulk)
			require.NoError(t, err)
			if rest[0] == '*' && len(args) > 0 {
				complete, want, _, left, err := redcon.ReadNextCommand(rest, nil)
				require.NoError(t, err)
				require.True(t, complete)
				require.Equal(t, texts(want), texts(args))
				require.Len(t, left, len(rest)-size)
			}
			rest = rest[size:]
		}

		// Whatever redcon encodes must be accepted.
		words := strings.Split(input[:min(len(input), maxBulk)], " ")
		require.Equal(t, [][]string{words}, read(encode(words)).requests)
	})
}
