package config

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func arguments(joined string) [][]byte { return bytes.Split([]byte(joined), []byte("|")) }

func TestGet(t *testing.T) {
	c := Default()
	for patterns, want := range map[string][]Pair{
		"HZ":              {{"HZ", "10"}},
		"H?|HZ":           {{"hz", "10"}},
		`h\z|nope|`:       nil,
		"save|appendonly": {{"save", "3600 1 300 100 60 10000"}, {"appendonly", "no"}},
		"bind":            {{"bind", "127.0.0.1 -::1"}},
		"client-*": {
			{"client-query-buffer-limit", "1073741824"},
			{"client-output-buffer-limit", "normal 1073741824 0 0 slave 268435456 67108864 60 pubsub 33554432 8388608 60"},
		},
	} {
		assert.Equal(t, want, c.Get(arguments(patterns)), patterns)
	}
}

func TestSet(t *testing.T) {
	c, want := Default(), Default()
	want.Hz, want.LogLevel, want.ProtoMaxBulkLen, want.SavePoints = 500, LogWarning, 2e6, nil
	require.NoError(t, c.Set(arguments("hz|1000|LOGLEVEL|WARNING|proto-max-bulk-len|02m|save|")))
	assert.Equal(t, want, c)
}

func TestFailedSetChangesNothing(t *testing.T) {
	const (
		failed     = "ERR CONFIG SET failed (possibly related to argument "
		bulk       = failed + "'proto-max-bulk-len') - argument must be "
		output     = failed + "'client-output-buffer-limit') - "
		outOfRange = "between 1048576 and 9223372036854775807 inclusive"
	)
	for args, want := range map[string]string{
		"hz|1|x":                           "ERR syntax error",
		"hz|x|a\r\nb|1":                    "ERR Unknown option or number of arguments for CONFIG SET - 'a  b'",
		"Databases|3":                      failed + "'Databases') - can't set immutable config",
		"dir|.":                            failed + "'dir') - can't set protected config",
		"hz|1|HZ|2":                        failed + "'HZ') - duplicate parameter",
		"maxclients|5|HZ|+1":               failed + "'hz') - argument couldn't be parsed into an integer",
		"hz|-1":                            failed + "'hz') - argument must be between 0 and 2147483647 inclusive",
		"loglevel|x":                       failed + "'loglevel') - argument(s) must be one of the following: debug, verbose, notice, warning, nothing",
		"appendonly|x":                     failed + "'appendonly') - argument must be 'yes' or 'no'",
		"proto-max-bulk-len|1.5gb":         bulk + "a memory value",
		"proto-max-bulk-len|-1":            bulk + "a memory value",
		"proto-max-bulk-len|mb":            bulk + outOfRange,
		"proto-max-bulk-len|1":             bulk + outOfRange,
		"proto-max-bulk-len|17179869185gb": bulk + outOfRange,

		"client-output-buffer-limit|normal 1 2":                output + "Wrong number of arguments in buffer limit configuration.",
		"client-output-buffer-limit|normal 1 2 3 master 1 2 3": output + "Invalid client class specified in buffer limit configuration.",
		"client-output-buffer-limit|normal 1 1 -1":             output + "Error in hard, soft or soft_seconds setting in buffer limit configuration.",
	} {
		c := Default()
		require.EqualError(t, c.Set(arguments(args)), want)
		assert.Equal(t, Default(), c, args)
	}
}

func TestOldNamesFindTheSameSetting(t *testing.T) {
	settings := table{{Name: "replicaof", OldNames: []string{"slaveof"}}}
	assert.Same(t, &settings[0], settings.find("SLAVEOF"))
}

// FuzzSet checks that whatever CONFIG SET accepts survives CONFIG GET and SET.
func FuzzSet(f *testing.F) {
	f.Add("hz|5|client-output-buffer-limit|pubsub 1gb 2k 3")
	f.Fuzz(func(t *testing.T, args string) {
		c, again := Default(), Default()
		if c.Set(arguments(args)) != nil {
			require.Equal(t, again, c)
		}
		for _, s := range c.settings() {
			if s.Access == Mutable {
				require.NoError(t, again.Set(arguments(s.Name+"|"+s.value.format())))
			}
		}
		require.Equal(t, c, again)
	})
}

func TestSetHidesPasswordsEvenAfterASlip(t *testing.T) {
	for request, want := range map[string]string{
		"hz 20 requirepass secret": "hz 20 requirepass ?",
		"MasterAuth secret":        "MasterAuth ?",
		"requirepass my secret":    "requirepass ? ?",
		"hz requirepass secret":    "hz requirepass ?",
		"requirepass=secret x":     "? ?",
	} {
		args := bytes.Fields([]byte("config set " + request))
		shown := strings.Fields("config set " + request)
		for i := range args {
			if SetHides(args, i) {
				shown[i] = "?"
			}
		}
		assert.Equal(t, "config set "+want, strings.Join(shown, " "))
	}
}
