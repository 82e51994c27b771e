package rdb_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/datatypes/bloom"
	"miniredisd/object"
	"miniredisd/persist/rdb"
)

func servers() []string {
	return []string{"redis-6.2", "redis-7.2", "redis-7.4", "redis-8.8", "valkey-9.1"}
}

func fixture(t testing.TB, path ...string) []byte {
	b, err := os.ReadFile(filepath.Join("testdata", filepath.Join(path...)))
	require.NoError(t, err)
	return b
}

func parse[T any](t testing.TB, b []byte) (v T) {
	require.NoError(t, json.Unmarshal(b, &v))
	return v
}

type payload struct {
	name
	Payload []byte
}

func payloads(t testing.TB, server string) []payload {
	return parse[[]payload](t, fixture(t, server, "payloads.json"))
}

type listedKey struct {
	name
	Type           string
	Value          json.RawMessage
	Deadline       int64                `json:"expires_at_ms"`
	FieldDeadlines [][2]json.RawMessage `json:"field_expires_at_ms"`
}

// expected returns what a server said that it held.
func expected(t *testing.T, server string) map[name]value {
	r, err := gzip.NewReader(bytes.NewReader(fixture(t, server, "expected.json.gz")))
	require.NoError(t, err)
	listing, err := io.ReadAll(r)
	require.NoError(t, err)
	all := map[name]value{}
	for _, k := range parse[struct{ Keys []listedKey }](t, listing).Keys {
		all[k.name] = k.value(t)
	}
	return all
}

func (k listedKey) value(t *testing.T) value {
	v := value{Type: k.Type, Deadline: k.Deadline, Members: map[text]text{}, FieldDeadlines: map[text]int64{}}
	for _, pair := range k.FieldDeadlines {
		v.FieldDeadlines[parse[text](t, pair[0])] = parse[int64](t, pair[1])
	}
	switch k.Type {
	case "string":
		v.Text = parse[text](t, k.Value)
	case "list":
		v.List = parse[[]text](t, k.Value)
	case "set":
		for _, member := range parse[[]text](t, k.Value) {
			v.Members[member] = ""
		}
	case "hash", "zset":
		for _, pair := range parse[[][2]text](t, k.Value) {
			if score, err := strconv.ParseFloat(string(pair[1]), 64); err == nil && k.Type == "zset" {
				pair[1] = scoreText(score)
			}
			v.Members[pair[0]] = pair[1]
		}
	case "stream":
		v.Stream = listedStream(t, k.Value)
	}
	return v
}

func listedStream(t *testing.T, listing []byte) streamValue {
	s := parse[struct {
		streamValue
		Entries [][2]json.RawMessage
		Groups  []struct {
			groupValue
			Pending []json.RawMessage
		}
	}](t, listing)
	v := s.streamValue
	for _, e := range s.Entries {
		v.Entries = append(v.Entries, fmt.Sprintf("%s %q", parse[text](t, e[0]), parse[[]text](t, e[1])))
	}
	for _, g := range s.Groups {
		group := g.groupValue
		group.Consumers = append([]text(nil), group.Consumers...)
		for _, p := range g.Pending {
			var line bytes.Buffer
			require.NoError(t, json.Compact(&line, p))
			group.Pending = append(group.Pending, line.String())
		}
		v.Groups = append(v.Groups, group)
	}
	return v
}

// asListed drops what the listing of a server's streams leaves out.
func asListed(server string, all map[name]value) map[name]value {
	for name, v := range all {
		for i := range v.Stream.Groups {
			if v.Stream.Groups[i].Activity = nil; server == "redis-6.2" {
				v.Stream.Groups[i].Read = nil
			}
		}
		if server == "redis-6.2" {
			v.Stream.Added, v.Stream.MaxDeleted = 0, ""
		}
		all[name] = v
	}
	return all
}

func TestFilesOfRealServers(t *testing.T) {
	for _, server := range servers() {
		t.Run(server, func(t *testing.T) {
			want := expected(t, server)
			for _, file := range []string{"dump.rdb", "dump-lfu.rdb"} {
				ks := mustLoad(t, fixture(t, server, file))
				requireSame(t, want, asListed(server, contents(ks)))
				requireSame(t, contents(ks), contents(mustLoad(t, save(t, ks, &rdb.Encoder{Now: now(), Compress: true}))))
			}
		})
	}
}

func TestPayloadsOfRealServers(t *testing.T) {
	for _, server := range servers() {
		t.Run(server, func(t *testing.T) {
			all, want, got := expected(t, server), map[name]value{}, map[name]value{}
			for _, p := range payloads(t, server) {
				v, err := restore(t, p.Payload)
				require.NoError(t, err, p.Key)
				v.Deadline = all[p.name].Deadline
				want[p.name], got[p.name] = all[p.name], v
			}
			requireSame(t, want, asListed(server, got))
		})
	}
}

func TestFilesOfOurFirstVersion(t *testing.T) {
	for file, server := range map[string]string{"version-11.rdb": "redis-7.2", "version-12.rdb": "redis-7.4"} {
		requireSame(t, expected(t, server), asListed(server, contents(mustLoad(t, fixture(t, "miniredisd", file)))))
	}
}

func TestFilesOfClusterNodes(t *testing.T) {
	for _, server := range []string{"redis-7.4", "redis-8.8", "valkey-9.1"} {
		got := contents(mustLoad(t, fixture(t, server, "dump-cluster.rdb")))
		require.Len(t, got, 2)
		require.EqualValues(t, "1", got[name{0, "foo"}].Text)
		require.EqualValues(t, 4102444800000, got[name{0, "bar"}].Deadline)
	}
}

func TestRefusesByName(t *testing.T) {
	for file, what := range map[string]string{
		"redis-8.8-extras/array.rdb":       "an array",
		"redis-8.8-extras/vectorset.rdb":   "a vector set",
		"redis-8.8-extras/stream-idmp.rdb": "IDMP",
		"redis-8.8-extras/stream-nack.rdb": "XNACK",
		"redis-7.2/dump.rdb":               `a library of functions ("#!lua name=fixture")`,
	} {
		o := options()
		o.Library = nil
		_, _, err := load(t, fixture(t, file), o)
		require.ErrorIs(t, err, rdb.ErrUnsupported, file)
		require.ErrorContains(t, err, what)
		require.Regexp(t, `^offset [1-9]\d+`, err.Error())
	}
}

func TestBloomFilters(t *testing.T) {
	filters := parse[map[string]struct {
		Items          []string
		FalsePositives []string `json:"false_positives"`
		Payload        []byte
	}](t, fixture(t, "redisbloom", "expected.json"))
	db := mustLoad(t, fixture(t, "redisbloom", "dump.rdb")).DB(0)
	require.Equal(t, len(filters), db.Len())

	var o object.Object
	for ref := range db.All() {
		db.Peek(&o, ref)
		want, chain := filters[string(o.Key())], bloom.Of(o.Value())
		for _, item := range want.Items {
			require.True(t, chain.Contains([]byte(item)))
		}
		for i := range 1000 {
			item := fmt.Sprint("absent", i)
			require.Equal(t, slices.Contains(want.FalsePositives, item), chain.Contains([]byte(item)))
		}

		var e rdb.Encoder
		e.Payload(&o)
		for _, payload := range [][]byte{want.Payload, e.Buffer} {
			got, err := restore(t, payload)
			require.NoError(t, err)
			require.Equal(t, valueOf(&o), got)
		}
	}
}
