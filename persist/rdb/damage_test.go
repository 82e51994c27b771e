package rdb_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/persist/rdb"
)

const noChecksum = "\x00\x00\x00\x00\x00\x00\x00\x00"

func fileOf(records string) []byte { return []byte("REDIS0012" + records + "\xff" + noChecksum) }
func payloadOf(body string) []byte { return []byte(body + "\x0e\x00" + noChecksum) }
func short(s string) string        { return string([]byte{byte(len(s))}) + s }
func millis(ms int64) string       { return string(binary.LittleEndian.AppendUint64(nil, uint64(ms))) }

// packOf returns a string that holds a listpack of one-digit numbers and short strings.
func packOf(words string) string {
	var body []byte
	for word := range strings.FieldsSeq(words) {
		if len(word) == 1 && word[0]-'0' <= 9 {
			body = append(body, word[0]-'0', 1)
		} else {
			body = append(append(append(body, 0x80|byte(len(word))), word...), byte(1+len(word)))
		}
	}
	return short(string([]byte{byte(len(body) + 7), 0, 0, 0, byte(len(strings.Fields(words))), 0}) + string(body) + "\xff")
}

// streamOf returns a stream of the first kind with one node, whose base is 0-0.
func streamOf(node, rest string) string {
	return "\x0f\x01" + short(noChecksum+noChecksum) + packOf(node) + rest
}

const (
	rawID = noChecksum + "\x00\x00\x00\x00\x00\x00\x00\x01"
	entry = "1 0 1 f 0  2 1 0 v 4"
	group = "\x01\x01\x00\x01" + "\x01g\x01\x00" // the length, the last ID, and one group that has read it
)

func TestLayoutsOfOldVersions(t *testing.T) {
	for body, want := range map[string]string{
		"\x09" + short("\x02\x01a\x01\x02xZZ\x01b\x00\x00\xff"):                                     "hash map[a:x b:] []",
		"\x0a" + short("\x11\x00\x00\x00\x0d\x00\x00\x00\x02\x00\x00\x01a\x03\xfe\x85\xff"):         "list map[] [a -123]",
		"\x03\x03\x01a\x031.5\x01b\xfe\x01c\xff":                                                    "zset map[a:1.5 b:+Inf c:-Inf] []",
		"\x05\x02\x01b\x00\x00\x00\x00\x00\x00\xf0\x3f\x01a" + noChecksum:                           "zset map[a:0 b:1] []",
		"\x0b" + short("\x02\x00\x00\x00\x02\x00\x00\x00\xff\xff\x01\x00") + "bytes that are spare": "set map[-1: 1:] []",
	} {
		v, err := restore(t, payloadOf(body))
		require.NoError(t, err, want)
		require.Equal(t, want, fmt.Sprint(v.Type, " ", v.Members, v.List))
	}

	inSeconds := binary.LittleEndian.AppendUint32([]byte("REDIS0003\xfd"), nowMs/1000+5)
	got := contents(mustLoad(t, append(inSeconds, "\x00\x01k\x01v\xff"...)))
	require.EqualValues(t, nowMs+5000, got[name{0, "k"}].Deadline)
}

func TestNamesEachFaultInAValue(t *testing.T) {
	manyMembers := "\x02\x43\xe9"
	for i := range 1001 {
		manyMembers += short(fmt.Sprint("m", i%1000))
	}
	pending := "\x01" + rawID + noChecksum + "\x01"
	for body, fault := range map[string]string{
		"\x00\x81\x00\x00\x7f\xff\xff\xff\xff\xff":                         "cut short",
		"\x02\x81\x00\x00\x7f\xff\xff\xff\xff\xff":                         "cut short",
		"\x00\x81\xff\xff\xff\xff\xff\xff\xff\xff":                         "absurd",
		"\x00\xc3\x01\x80\x10\x00\x00\x00x":                                "too long",
		"\x00\xc3\x02\x03\x20\x00":                                         "compressed string is damaged",
		"\x16":                                                             "type 22 is unknown",
		"\x07\x81\x4c\xe4\xd3\x4d\x34\xd3\x40\x01":                         "module TOTTTTTTQ, version 1",
		"\x04\x02\x011\x01a\xc0\x01\x01b":                                  "field twice",
		manyMembers:                                                        "member twice",
		"\x02\x02\xc0\x05\x015":                                            "member twice",
		"\x14" + packOf("a b c d e f g h i a"):                             "member twice",
		"\x11" + packOf("a 1 a 2"):                                         "member twice",
		"\x11" + packOf("a 2 b 1"):                                         "out of order",
		"\x11" + packOf("a nan"):                                           "not a number",
		"\x10" + packOf("a 1 b"):                                           "incomplete",
		"\x18" + millis(-5) + "\x01\x01\x01a\x01b":                         "out of range",
		"\x0b" + short("\x02\x00\x00\x00\x02\x00\x00\x00\x02\x00\x01\x00"): "out of order",
		"\x14" + strings.Replace(packOf("a b"), "\x02\x00", "\x03\x00", 1): "count is wrong",
		streamOf(entry+" 2 1 0 w 4", ""):                                   "out of order",
		streamOf("2"+entry[1:], ""):                                        "counts its entries wrongly",
		streamOf("1 0 1 f 0  2 1 0 v", ""):                                 "incomplete",
		streamOf("1 0 1 f 0  2 1 0 v 5", ""):                               "malformed",
		streamOf("1 0 0 0  2 1 0 3", ""):                                   "malformed",
		streamOf("1 0 1 f 0  2 x 0 v 4", ""):                               "text in place of a number",
		"\x14" + packOf("a b c d e f g h i j k l m n o p a"):               "member twice",
		"\x14" + strings.Replace(packOf("a b"), "b\x02", "b\x03", 1):       "two different sizes",
		"\x14" + strings.Replace(packOf("a b"), "\x81b", "\x85b", 1):       "two different sizes",
		streamOf(entry, "\x02"):                                            "length is wrong",
		streamOf(entry, "\x01\x00\x05"):                                    "past its last ID",
		streamOf(entry, group+pending+"\x00"):                              "has no consumer",
		streamOf(entry, group+"\x00\x01\x01c"+noChecksum+"\x01"+rawID):     "not its own",
	} {
		_, err := restore(t, payloadOf(body))
		require.ErrorContains(t, err, fault, "%.60q", body)
	}
}

func TestNamesEachFaultInAFile(t *testing.T) {
	flipped := bytes.Replace(fixture(t, "redis-6.2", "dump.rdb"), []byte("hello"), []byte("jello"), 1)
	for fault, file := range map[string][]byte{
		"offset 0: this is not an RDB file":          []byte("port 6379\n"),
		`format "REDIS0015"`:                         []byte("REDIS0015"),
		`format "VALKEY081"`:                         []byte("VALKEY081"),
		`database 16, but the setting "databases"`:   fileOf("\xfe\x10"),
		`offset 14, key "k": the key is there twice`: fileOf("\x00\x01k\x01v\x00\x01k\x01w\x00\x01l\x01v"),
		`offset 12, key "k": type 99 is unknown`:     fileOf("\x63\x01k"),
		"the checksum is wrong":                      flipped,
	} {
		_, _, err := load(t, file, options())
		require.ErrorContains(t, err, fault)
	}
}

func TestEveryTruncationIsNoticed(t *testing.T) {
	file := fixture(t, "redisbloom", "dump.rdb")
	for size := range file {
		_, _, err := load(t, file[:size], options())
		require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	}
}

func TestSizesAreOnlyAHint(t *testing.T) {
	records := "\xfb\x81\x00\x00\x7f\xff\xff\xff\xff\xff\x00"
	for i := range 100 {
		records += "\x00" + short(fmt.Sprint(i)) + "\x01v"
	}
	ks := mustLoad(t, fileOf(records))
	require.Equal(t, 100, ks.DB(0).Len())
	require.Less(t, ks.Arena().Used(), int64(8<<10))
}

func TestWhatIsDueIsLeftOutUnlessKept(t *testing.T) {
	file := fileOf("\xfc" + millis(nowMs-1) + "\x00\x04gone\x01v" + "\xfc" + millis(nowMs) + "\x00\x04last\x01v" +
		"\x18\x04some" + millis(nowMs-1) + "\x02\x01\x01a\x01v\x02\x01b\x01v" +
		"\x18\x03all" + millis(nowMs-1) + "\x01\x01\x01a\x01v" + "\x01\x05empty\x00")
	o := options()
	ks, summary, err := load(t, file, o)
	require.NoError(t, err)
	require.Equal(t, rdb.Summary{Version: 12, Size: int64(len(file)), Keys: 2, Expired: 2}, summary)
	require.Equal(t, map[text]int64{"b": nowMs}, contents(ks)[name{0, "some"}].FieldDeadlines)

	o.KeepExpired = true
	ks, summary, err = load(t, file, o)
	require.NoError(t, err)
	require.Equal(t, 4, summary.Keys)
	require.Len(t, contents(ks)[name{0, "some"}].Members, 2)
}

func TestLoadStopsAtTheEndOrWhenTold(t *testing.T) {
	file := fileOf("\x00\x01k\x80\x00\x20\x00\x00" + strings.Repeat("x", 2<<20))
	r := bufio.NewReader(bytes.NewReader(append(file, "*1\r\n"...)))
	_, err := rdb.Load(r, newKeyspace(), options())
	require.NoError(t, err)
	rest, _ := io.ReadAll(r)
	require.Equal(t, "*1\r\n", string(rest))

	o, stop := options(), errors.New("stop")
	o.Progress = func(int64) error { return stop }
	_, _, err = load(t, file, o)
	require.ErrorIs(t, err, stop)
}

// bodies returns the types and values of real payloads.
func bodies(t testing.TB) (all [][]byte) {
	const footerSize = 10
	for _, server := range []string{"redis-6.2", "redis-8.8"} {
		for _, p := range payloads(t, server) {
			all = append(all, p.Payload[:len(p.Payload)-footerSize])
		}
	}
	return all
}

// requireSoundOrRefused checks that whatever is accepted is well formed, and survives saving.
func requireSoundOrRefused(t *testing.T, file []byte) {
	if ks, _, err := load(t, file, options()); err == nil {
		requireSame(t, contents(ks), contents(mustLoad(t, save(t, ks, &rdb.Encoder{Now: now()}))))
	}
}

func TestRandomDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, body := range bodies(t) {
		for range 30 {
			damaged := slices.Clone(body)
			damaged[random.IntN(len(damaged))] ^= byte(1 << random.IntN(8))
			requireSoundOrRefused(t, fileOf(string(damaged[:1])+"\x01k"+string(damaged[1:])))
		}
	}
}

func FuzzRestore(f *testing.F) {
	for _, body := range bodies(f) {
		f.Add(string(body))
	}
	f.Add(streamOf(entry, group+"\x00\x00"))
	f.Fuzz(func(t *testing.T, body string) {
		_, _ = restore(t, payloadOf(body)) // It checks the value, and for leaks.
	})
}

func FuzzLoad(f *testing.F) {
	for _, body := range bodies(f) {
		f.Add(fileOf(string(body[:1]) + "\x01k" + string(body[1:])))
	}
	for _, path := range []string{"redisbloom/dump.rdb", "valkey-9.1/dump-cluster.rdb", "redis-8.8-extras/stream-nack.rdb"} {
		file := fixture(f, path)
		f.Add(append(file[:len(file)-len(noChecksum)], noChecksum...))
	}
	f.Fuzz(requireSoundOrRefused)
}
