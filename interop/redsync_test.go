package interop

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-redsync/redsync/v4"
	pools "github.com/go-redsync/redsync/v4/redis"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRedsync(t *testing.T) {
	ctx := t.Context()
	var servers []pools.Pool
	for range 3 {
		servers = append(servers, goredis.NewPool(startServer(t).client(t, 3)))
	}
	locks := redsync.New(servers...)
	// The time that redsync allows a request is a share of the lease, so the lease is long.
	mutex := func(name string) *redsync.Mutex {
		return locks.NewMutex(name, redsync.WithExpiry(time.Hour),
			redsync.WithTries(int(patience/pollInterval)), redsync.WithRetryDelay(pollInterval))
	}

	t.Run("excludes under contention", func(t *testing.T) {
		var inside atomic.Int32
		contend(t, 5, 10, func() error {
			lock := mutex("contended")
			if err := lock.LockContext(ctx); err != nil {
				return err
			}
			assert.EqualValues(t, 1, inside.Add(1))
			time.Sleep(time.Millisecond) // Long enough for a second holder to be seen.
			inside.Add(-1)
			if released, err := lock.UnlockContext(ctx); !released {
				return fmt.Errorf("not released: %w", err)
			}
			return nil
		})
	})

	t.Run("obeys only its owner", func(t *testing.T) {
		owner, rival := mutex("owned"), mutex("owned")
		require.NoError(t, owner.TryLockContext(ctx))
		var taken *redsync.ErrTaken
		require.ErrorAs(t, rival.TryLockContext(ctx), &taken)
		released, _ := rival.UnlockContext(ctx) // The error only says which servers refused.
		assert.False(t, released)

		extended, err := owner.ExtendContext(ctx)
		require.NoError(t, err)
		assert.True(t, extended)
		released, err = owner.UnlockContext(ctx)
		require.NoError(t, err)
		assert.True(t, released)
		assert.NoError(t, rival.TryLockContext(ctx))
	})
}
