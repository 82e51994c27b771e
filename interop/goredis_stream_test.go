package interop

import (
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func job(id string) redis.XMessage {
	return redis.XMessage{ID: id, Values: map[string]any{"job": "job " + id}}
}

func addJob(t *testing.T, client *redis.Client, id string) {
	t.Helper()
	expect(t, id, client.XAdd(t.Context(), &redis.XAddArgs{Stream: "jobs", ID: id, Values: job(id).Values}))
}

// takeJob reads one new job as a consumer, and waits that long for it. Zero is for ever.
func takeJob(t *testing.T, client *redis.Client, wait time.Duration) *redis.XStreamSliceCmd {
	t.Helper()
	return client.XReadGroup(t.Context(), &redis.XReadGroupArgs{
		Group: "workers", Consumer: "first", Streams: []string{"jobs", ">"}, Count: 1, Block: wait,
	})
}

// goRedisStreamInfo matters because go-redis refuses a field of XINFO that it does not know.
func goRedisStreamInfo(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	for _, id := range []string{"1-0", "2-0", "3-0"} {
		addJob(t, client, id)
	}
	expect(t, "OK", client.XGroupCreate(ctx, "jobs", "workers", "0"))
	require.NoError(t, takeJob(t, client, 0).Err())

	info, err := client.XInfoStream(ctx, "jobs").Result()
	require.NoError(t, err)
	assert.Equal(t, []int64{3, 3, 1}, []int64{info.Length, info.EntriesAdded, info.Groups})
	assert.Equal(t, "3-0", info.LastGeneratedID)
	assert.Equal(t, job("1-0"), info.FirstEntry)
	assert.Equal(t, job("3-0"), info.LastEntry)

	expect(t, []redis.XInfoGroup{
		{Name: "workers", Consumers: 1, Pending: 1, LastDeliveredID: "1-0", EntriesRead: 1, Lag: 2},
	}, client.XInfoGroups(ctx, "jobs"))

	consumers, err := client.XInfoConsumers(ctx, "jobs", "workers").Result()
	require.NoError(t, err)
	require.Len(t, consumers, 1)
	assert.Equal(t, "first", consumers[0].Name)
	assert.EqualValues(t, 1, consumers[0].Pending)
	assert.InDelta(t, 0, consumers[0].Idle, float64(patience))

	full, err := client.XInfoStreamFull(ctx, "jobs", 2).Result()
	require.NoError(t, err)
	assert.Equal(t, []redis.XMessage{job("1-0"), job("2-0")}, full.Entries)
	require.Len(t, full.Groups, 1)
	group := full.Groups[0]
	require.Len(t, group.Pending, 1)
	assert.Equal(t, "1-0", group.Pending[0].ID)
	assert.WithinDuration(t, time.Now(), group.Pending[0].DeliveryTime, patience)
	require.Len(t, group.Consumers, 1)
	assert.Len(t, group.Consumers[0].Pending, 1)
}

func goRedisBlockingConsumer(t *testing.T, client *redis.Client) {
	ctx := t.Context()
	expect(t, "OK", client.XGroupCreateMkStream(ctx, "jobs", "workers", "$"))
	require.ErrorIs(t, takeJob(t, client, 10*time.Millisecond).Err(), redis.Nil)

	taken := make(chan *redis.XStreamSliceCmd, 1)
	go func() { taken <- takeJob(t, client, 0) }()
	require.Eventually(t, func() bool {
		return client.InfoMap(ctx, "clients").Item("Clients", "blocked_clients") == "1"
	}, patience, pollInterval)
	addJob(t, client, "1-0")
	expect(t, []redis.XStream{{Stream: "jobs", Messages: []redis.XMessage{job("1-0")}}}, <-taken)

	expect(t, &redis.XPending{Count: 1, Lower: "1-0", Higher: "1-0", Consumers: map[string]int64{"first": 1}},
		client.XPending(ctx, "jobs", "workers"))
	expect(t, 1, client.XAck(ctx, "jobs", "workers", "1-0"))
}
