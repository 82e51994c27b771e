package interop

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asynqRuns records when each task ran, by its type.
type asynqRuns struct {
	mu    sync.Mutex
	times map[string][]time.Time
}

func (r *asynqRuns) of(task string) []time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.times[task]
}

func (r *asynqRuns) ProcessTask(ctx context.Context, task *asynq.Task) error {
	r.mu.Lock()
	r.times[task.Type()] = append(r.times[task.Type()], time.Now())
	r.mu.Unlock()

	switch name := task.Type(); {
	case name == "endless":
		<-ctx.Done()
		return ctx.Err()
	case name == "doomed", name == "flaky" && len(r.of(name)) < 3:
		return errors.New("out of luck")
	}
	_, err := task.ResultWriter().Write(task.Payload())
	return err
}

func TestAsynq(t *testing.T) {
	t.Parallel() // It mostly waits.
	s := startServer(t)
	connection := asynq.RedisClientOpt{Addr: s.addr(), DialTimeout: patience, ReadTimeout: patience}
	client, inspector := asynq.NewClient(connection), asynq.NewInspector(connection)
	defer func() { assert.NoError(t, errors.Join(client.Close(), inspector.Close())) }()

	runs := &asynqRuns{times: map[string][]time.Time{}}
	for range 2 {
		worker := asynq.NewServer(connection, asynq.Config{
			Concurrency: 4, TaskCheckInterval: pollInterval, DelayedTaskCheckInterval: pollInterval, LogLevel: asynq.ErrorLevel,
			RetryDelayFunc: func(int, error, *asynq.Task) time.Duration { return 0 },
		})
		require.NoError(t, worker.Start(runs))
		defer worker.Shutdown()
	}

	enqueue := func(name string, options ...asynq.Option) {
		_, err := client.Enqueue(asynq.NewTask(name, []byte("\x00\xff"+name), asynq.TaskID(name), asynq.Retention(time.Hour)), options...)
		require.NoError(t, err)
	}
	await := func(name string, state asynq.TaskState) (info *asynq.TaskInfo) {
		require.Eventually(t, func() bool {
			var err error
			info, err = inspector.GetTaskInfo("default", name)
			return assert.NoError(t, err) && info.State == state
		}, patience, pollInterval, "%s is not %v", name, state)
		return info
	}

	due := time.Now().Truncate(time.Second).Add(2 * time.Second) // asynq keeps whole seconds.
	enqueue("delayed", asynq.ProcessAt(due))
	enqueue("flaky", asynq.MaxRetry(5))
	enqueue("doomed", asynq.MaxRetry(2))
	enqueue("endless", asynq.MaxRetry(0))
	const plain = 200
	for i := range plain {
		enqueue(strconv.Itoa(i))
	}
	_, err := client.Enqueue(asynq.NewTask("again", nil), asynq.TaskID("flaky"))
	require.ErrorIs(t, err, asynq.ErrTaskIDConflict)

	for i := range plain {
		name := strconv.Itoa(i)
		require.Equal(t, "\x00\xff"+name, string(await(name, asynq.TaskStateCompleted).Result))
		require.Len(t, runs.of(name), 1)
	}
	assert.Equal(t, 2, await("flaky", asynq.TaskStateCompleted).Retried)
	assert.Equal(t, "out of luck", await("doomed", asynq.TaskStateArchived).LastErr)
	assert.Len(t, runs.of("doomed"), 3)
	await("delayed", asynq.TaskStateCompleted)
	assert.False(t, runs.of("delayed")[0].Before(due))

	// A cancellation goes by pub/sub, so it is lost on a worker that has yet to subscribe.
	require.Eventually(t, func() bool {
		info, err := inspector.GetTaskInfo("default", "endless")
		return assert.NoError(t, errors.Join(err, inspector.CancelProcessing("endless"))) && info.State == asynq.TaskStateArchived
	}, patience, pollInterval)

	queue, err := inspector.GetQueueInfo("default")
	require.NoError(t, err)
	assert.Equal(t, []int{plain + 2, 2, 0}, []int{queue.Completed, queue.Archived, queue.Active})
	assert.Positive(t, queue.MemoryUsage)
}
