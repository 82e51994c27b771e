package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	theirs "github.com/alicebob/miniredis/v2"
	theirserver "github.com/alicebob/miniredis/v2/server"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	ours "miniredisd/miniredis"
	ourserver "miniredisd/miniredis/server"
)

// signatures returns each method of a value's type, without the receiver.
func signatures(value any) (all []string) {
	for method, bound := range reflect.ValueOf(value).Methods() {
		all = append(all, method.Name+" "+bound.Type().String())
	}
	return all
}

func TestMiniredisHasEveryMethodOfAlicebobs(t *testing.T) {
	for our, their := range map[any]any{
		new(ours.Miniredis): new(theirs.Miniredis), new(ours.RedisDB): new(theirs.RedisDB), new(ours.Subscriber): new(theirs.Subscriber),
		new(ourserver.Server): new(theirserver.Server), new(ourserver.Peer): new(theirserver.Peer), new(ourserver.Writer): new(theirserver.Writer),
	} {
		assert.Subset(t, signatures(our), signatures(their))
	}
}

// invoke calls a method by name, and spells out what it returns.
func invoke(server any, method string, args ...any) string {
	var in []reflect.Value
	for _, arg := range args {
		in = append(in, reflect.ValueOf(arg))
	}
	var out []string
	for _, result := range reflect.ValueOf(server).MethodByName(method).Call(in) {
		if err, ok := result.Interface().(error); ok {
			out = append(out, "error "+err.Error())
		} else {
			out = append(out, fmt.Sprintf("%#v", result.Interface()))
		}
	}
	return strings.Join(out, ", ")
}

// Each accessor is tried on a key of each type, and must return and leave what alicebob's does.
func TestMiniredisAccessorsAgreeWithAlicebobs(t *testing.T) {
	fixtures := [][]any{
		{"Del", "k"}, {"Set", "k", "7"}, {"Set", "k", strings.Repeat("long\n", 30)}, {"Push", "k", "b", "a", "c"},
		{"SetAdd", "k", "a"}, {"HSet", "k", "z", "text", "a", "1"}, {"HSetEX", "k", time.Minute, "a", "1"},
		{"ZAdd", "k", 2.5, "a"}, {"XAdd", "k", "5-1", []string{"f", "v"}},
	}
	calls := [][]any{
		{"Get", "k"}, {"Set", "k", "v"}, {"Incr", "k", -2}, {"Incrfloat", "k", 0.25}, {"IncrByFloat", "k", 1e3},
		{"Keys"}, {"Exists", "k"}, {"Type", "k"}, {"Del", "k"}, {"Unlink", "k"}, {"FlushDB"}, {"FlushAll"}, {"Select", 20},
		{"SwapDB", 0, 77}, {"Copy", 0, "k", 0, "k2"}, {"Copy", 0, "k", 0, "k"}, {"FastForward", time.Minute}, {"FastForward", time.Hour},
		{"List", "k"}, {"Lpush", "k", "x"}, {"Push", "k", "x", "y"}, {"RPush", "k", "x"}, {"Lpop", "k"}, {"Pop", "k"}, {"RPop", "k"},
		{"SetAdd", "k", "z", "a"}, {"SAdd", "k", "b"}, {"SRem", "k", "a", "b"}, {"Members", "k"}, {"SMembers", "k"},
		{"IsMember", "k", "a"}, {"SIsMember", "k", "b"}, {"SCard", "k"}, {"SRandMember", "k"},
		{"HKeys", "k"}, {"HGet", "k", "a"}, {"HSet", "k", "f", "v", "odd"}, {"HSetEX", "k", time.Second, "f", "v"}, {"HDel", "k", "z"},
		{"HIncr", "k", "a", 2}, {"HIncrBy", "k", "z", 2}, {"HIncrfloat", "k", "a", 0.5}, {"HIncrByFloat", "k", "z", 0.5},
		{"HExpire", "k", "a", time.Second}, {"HPersist", "k", "a"}, {"HTTL", "k", "a"},
		{"ZAdd", "k", -1.0, "b"}, {"ZAdd", "k", 3.0, "a"}, {"ZRem", "k", "a"}, {"ZMembers", "k"}, {"SortedSet", "k"},
		{"ZScore", "k", "a"}, {"ZScore", "k", "b"}, {"ZMScore", "k", "b", "a"},
		{"XAdd", "k", "6", []string{"a", "b"}}, {"Stream", "k"}, {"PfCount", "k"},
	}
	for _, fixture := range fixtures {
		for _, c := range calls {
			story := func(server any) []string {
				if invoke(server, fixture[0].(string), fixture[1:]...); fixture[0] != "Del" {
					invoke(server, "SetTTL", "k", time.Hour)
				}
				return []string{invoke(server, c[0].(string), c[1:]...), invoke(server, "Dump"), invoke(server, "TTL", "k")}
			}
			assert.Equal(t, story(theirs.NewMiniRedis()), story(ours.NewMiniRedis()), "%v after %v", c, fixture)
		}
	}

	count := func(server any) []string {
		return []string{
			invoke(server, "PfAdd", "a", "x", "y"), invoke(server, "PfAdd", "a", "x"), invoke(server, "PfAdd", "b", "z"),
			invoke(server, "PfMerge", "c", "a", "b"), invoke(server, "PfCount", "c"), invoke(server, "Type", "c"),
		}
	}
	assert.Equal(t, count(theirs.NewMiniRedis()), count(ours.NewMiniRedis()))
}

func TestMiniredisWithGoRedisInABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := ours.NewMiniRedis()
		defer m.Close()
		m.ClockTTL(true)
		client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:0", Dialer: m.DialContext})
		defer func() { assert.NoError(t, client.Close()) }()

		require.NoError(t, client.Set(t.Context(), "session", "abc", time.Hour).Err())
		assert.ErrorIs(t, client.BLPop(t.Context(), time.Hour, "jobs").Err(), redis.Nil)
		assert.False(t, m.Exists("session"))
	})
}

// A user's module, made of blocks from the README and the manual alone, passes its test and gains little.
func TestMiniredisByTheReadme(t *testing.T) {
	skipAgainstRedis(t)
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	block := func(page, containing string) string {
		text, err := os.ReadFile(filepath.Join(root, page))
		require.NoError(t, err)
		for _, match := range regexp.MustCompile("(?s)```\\w*\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			if strings.Contains(match[1], containing) {
				return match[1]
			}
		}
		t.Fatalf("%s has no block with %q", page, containing)
		return ""
	}
	own, err := os.ReadFile("go.mod")
	require.NoError(t, err)
	goRedis := regexp.MustCompile(`github.com/redis/go-redis/v9 \S+`).Find(own) // so that the test does not drift

	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": fmt.Sprintf("module example.com/shop\n\ngo 1.26.0\n\nrequire %s\n\n%s", goRedis,
			strings.Replace(block("README.md", "replace miniredisd"), "../miniredisd", root, 1)),
		"shop_test.go": block("docs/testing.md", "miniredis.RunT"),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for _, args := range [][]string{{"mod", "tidy"}, {"test", "-v", "."}} {
		cmd := command(t, "go", args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		if args[0] == "test" {
			assert.Contains(t, string(output), "--- PASS")
		}
	}
	required, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	require.NoError(t, err)
	assert.NotRegexp(t, "testify|goleak|rapid|alicebob", string(required))
}
