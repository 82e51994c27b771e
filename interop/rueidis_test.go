package interop

import (
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRueidisCache(t *testing.T) {
	for mode, tracking := range map[string][]string{
		"default":   nil, // OPTIN
		"optout":    {"OPTOUT"},
		"broadcast": {"PREFIX", "cached:", "BCAST"},
	} {
		t.Run(mode, func(t *testing.T) {
			s := startServer(t)
			reader, err := rueidis.NewClient(rueidis.ClientOption{
				InitAddress: []string{s.addr()}, ClientTrackingOptions: tracking, ConnWriteTimeout: patience,
				DisableRetry: true, PipelineMultiplex: -1, // One connection, and so one cache.
			})
			require.NoError(t, err)
			defer reader.Close()
			rueidisSeesEveryChange(t, reader, s.client(t, 3))
		})
	}
}

func rueidisSeesEveryChange(t *testing.T, reader rueidis.Client, writer *redis.Client) {
	const key = "cached:key"
	ctx := t.Context()
	// An entry outlives our patience, so only the server's word can drop it.
	read := func() (value string, cached bool) {
		reply := reader.DoCache(ctx, reader.B().Get().Key(key).Cache(), time.Hour)
		value, err := reply.ToString()
		if !rueidis.IsRedisNil(err) {
			assert.NoError(t, err)
		}
		return value, reply.IsCacheHit()
	}
	read()

	for _, change := range []struct {
		by   string
		do   func() error
		want string
	}{
		{"a command", func() error { return writer.Set(ctx, key, "1", 0).Err() }, "1"},
		{"its own command", func() error { return reader.Do(ctx, reader.B().Incr().Key(key).Build()).Error() }, "2"},
		{"a script", func() error { return writer.Eval(ctx, "return redis.call('INCR', KEYS[1])", []string{key}).Err() }, "3"},
		{"an expiry", func() error { return writer.PExpire(ctx, key, 50*time.Millisecond).Err() }, ""},
		{"a transaction", func() error {
			_, err := writer.TxPipelined(ctx, func(p redis.Pipeliner) error { return p.Append(ctx, key, "4").Err() })
			return err
		}, "4"},
		{"a flush", func() error { return writer.FlushAll(ctx).Err() }, ""},
	} {
		require.NoError(t, change.do())
		require.Eventually(t, func() bool {
			value, cached := read()
			return value == change.want && cached
		}, patience, pollInterval, "the cache missed a change by %s", change.by)
	}
}
