package aof

import (
	"bytes"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs"
	"miniredisd/internal/vfs/vfstest"
)

func TestRecordSpellsEveryLength(t *testing.T) {
	l := &Log{db: noDB}
	want := wire("SELECT 12")
	for n := 1; n < 120; n++ {
		command := strings.Repeat("x", n) + strings.Repeat(" y", n)
		l.Record(12, bytes.Fields([]byte(command)))
		want += wire(command)
	}
	require.Equal(t, want, string(l.pending))

	args := bytes.Fields([]byte("SET key value"))
	require.Zero(t, testing.AllocsPerRun(100, func() {
		l.pending = l.pending[:0]
		l.Record(1, args)
		l.Record(2, args)
	}))
}

func TestAFlushIsOneWriteAndAtMostOneSync(t *testing.T) {
	for policy, want := range map[Policy]int{Always: 2, Never: 1} {
		files := vfstest.New()
		w := newWriter(t, files, policy)
		before := files.Steps()
		w.Record(0, bytes.Fields([]byte("INCR a")))
		require.NoError(t, w.set())
		require.NoError(t, w.Flush())
		require.Equal(t, want, files.Steps()-before)
	}
}

func TestASlowSyncDelaysNoWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files, disk := vfstest.New(), make(chan struct{})
		w := newWriter(t, files, EverySecond)
		r, err := w.NewRewrite(RDB)
		require.NoError(t, err)
		defer r.Abort()
		files.SetHook(func(op vfstest.Op, _ string) error {
			if op == vfstest.Sync {
				<-disk
			}
			return nil
		})
		for i := range 5 {
			require.NoError(t, w.set())
			require.Equal(t, w.recorded, mustLoad(t, files.AfterKill()))
			time.Sleep(time.Second)
			if i == 2 {
				require.NoError(t, r.Switch())
			}
		}
		require.Empty(t, mustLoad(t, files.AfterPowerCut(0)))
		close(disk)
		time.Sleep(time.Second)
		synctest.Wait()
		require.Equal(t, w.recorded, mustLoad(t, files.AfterPowerCut(0)))
	})
}

func TestAFullDiskLeavesTheFileSound(t *testing.T) {
	for _, canTruncate := range []bool{true, false} {
		files := vfstest.New()
		w := newWriter(t, files, Always)
		files.SetHook(func(op vfstest.Op, _ string) error {
			if op == vfstest.Truncate && !canTruncate {
				return vfstest.ErrIO
			}
			return nil
		})
		files.SetCapacity(300)
		for w.set() == nil {
			require.Less(t, len(w.recorded), 10)
		}
		require.ErrorIs(t, w.Flush(), vfstest.ErrFull)
		if canTruncate {
			var played tape
			require.NoError(t, w.folder.Replay(&played))
			require.Equal(t, w.recorded[:w.acknowledged], played.commands)
		}
		files.SetCapacity(math.MaxInt64)
		require.NoError(t, w.Flush())
		require.Equal(t, w.recorded, mustLoad(t, files.AfterPowerCut(0)))
	}
}

func TestOnlyARewriteMendsAFailedSync(t *testing.T) {
	files := vfstest.New()
	w := newWriter(t, files, Always)
	files.FailAt(2)
	for range 3 {
		require.ErrorIs(t, w.set(), vfstest.ErrIO)
	}
	require.NoError(t, w.rewrite(func() { require.Error(t, w.set()) }))
	require.NoError(t, w.set())
	require.Equal(t, w.recorded, mustLoad(t, files.AfterPowerCut(0)))
}

func TestARewriteLeavesOnlyItsOwnFiles(t *testing.T) {
	files := threeFiles(standIn(), "", "")
	for _, name := range []string{"a.7.base.rdb.tmp", "a.3.base.aof", "a.3.incr.aof.original", "ab.1.incr.aof"} {
		files.Put("data/dir/"+name, nil)
	}
	w := newWriter(t, files, Always)
	require.NoError(t, w.rewrite(func() { require.NoError(t, w.set()) }))
	require.Equal(t,
		[]string{"data/dir/a.3.incr.aof.original", "data/dir/a.5.base.rdb", "data/dir/a.5.incr.aof", manifestPath, "data/dir/ab.1.incr.aof"},
		slices.Sorted(maps.Keys(files.Files())))
	current, base, _ := w.Sizes()
	require.Len(t, files.Files()["data/dir/a.5.base.rdb"], int(base))
	require.Len(t, files.Files()["data/dir/a.5.incr.aof"], int(current-base))
}

func TestARewriteBringsBackARemovedFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	w := newWriter(t, vfs.OS{}, Never)
	require.NoError(t, w.set())
	if os.RemoveAll("data") != nil {
		t.Skip("this system does not remove open files")
	}
	require.NoError(t, w.rewrite(func() { require.NoError(t, w.set()) }))
	require.Equal(t, w.recorded, mustLoad(t, vfs.OS{}))
}

func BenchmarkRecord(b *testing.B) {
	l, args := &Log{}, bytes.Fields([]byte("SET key:00000001 0123456789abcdef PXAT 4102444800000"))
	for b.Loop() {
		if l.Record(0, args); len(l.pending) > 64<<10 {
			l.pending = l.pending[:0]
		}
	}
}

func TestOverdueSyncsAreCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files, disk := vfstest.New(), make(chan struct{})
		w := newWriter(t, files, EverySecond)
		files.SetHook(func(op vfstest.Op, _ string) error {
			if op == vfstest.Sync {
				<-disk
			}
			return nil
		})
		requireSyncs := func(pending bool, delayed int64) {
			t.Helper()
			synctest.Wait()
			gotPending, gotDelayed := w.Syncs()
			require.Equal(t, pending, gotPending)
			require.Equal(t, delayed, gotDelayed)
		}
		require.NoError(t, w.set())
		requireSyncs(false, 0)
		for _, delayed := range []int64{0, 0, 1, 1, 2} { // The sync begins after the first second.
			time.Sleep(1100 * time.Millisecond)
			require.NoError(t, w.set())
			requireSyncs(true, delayed)
		}
		close(disk)
		requireSyncs(false, 2)
	})
}
