package aof

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/vfs/vfstest"
)

// live starts a server on files, writes, rewrites twice and stops, going on in spite of errors.
// Its data starts as initial, which is either what the AOF holds or, if fresh, what it does not.
func live(files *vfstest.FS, policy Policy, initial []string, fresh bool) (w *writer, committed bool) {
	f := folderOf(files)
	w = &writer{recorded: slices.Clone(initial), acknowledged: len(initial)}
	if fresh {
		w.Log = f.NewLog(policy)
	} else if _, _, err := load(f); err != nil {
		return w, true
	} else if w.Log, err = f.Resume(policy); err != nil {
		return w, true
	}
	committed = !fresh
	for range 2 {
		if w.rewrite(func() { _ = w.set() }) == nil {
			committed = true
		}
		if committed {
			_ = w.set()
		}
	}
	if w.Sync() != nil {
		_ = w.rewrite(func() {}) // Nobody but us can know that the sync failed.
	}
	_ = w.Close()
	return w, committed
}

func TestAFaultAtAnyStepLosesNothing(t *testing.T) {
	one, stale := []string{"SET a 1"}, []string{"SET stale 1"}
	single := func(text string) *vfstest.FS {
		files := vfstest.New()
		files.Put(singlePath, []byte(text))
		return files
	}
	starts := []struct {
		name   string
		files  *vfstest.FS
		fresh  bool
		before []string // What a fresh log's folder holds.
	}{
		{"folder", threeFiles(standIn(one...), "", wire("MULTI", "INCR a")), false, nil},
		{"single file", single(wire(one...) + "*2"), false, nil},
		{"first time", vfstest.New(), true, nil},
		{"stale folder", threeFiles(standIn(), "", wire(stale...)), true, stale},
		{"stale single file", single(wire(stale...)), true, stale},
	}
	faults := map[string]func(*vfstest.FS, int){"crash": (*vfstest.FS).CrashAt, "error": (*vfstest.FS).FailAt}
	for _, start := range starts {
		for name, fault := range faults {
			for _, policy := range []Policy{Always, Never} {
				for step, more := 1, true; more; step++ {
					files := start.files.AfterKill()
					fault(files, step)
					w, committed := live(files, policy, one, start.fresh)
					more = files.Steps() >= step

					check := func(after *vfstest.FS, atLeast int, mayNeedRepair bool) {
						where := fmt.Sprintf("%s, %s at step %d, policy %d", start.name, name, step, policy)
						got := recoverFrom(t, after, mayNeedRepair, where)
						if !committed && slices.Equal(got, start.before) {
							return
						}
						require.GreaterOrEqual(t, len(got), atLeast, where)
						require.Equal(t, w.recorded[:len(got)], got, where)
					}
					check(files.AfterKill(), w.acknowledged, false)
					for seed := range uint64(4) {
						if seed *= uint64(step); policy == Always {
							check(files.AfterPowerCut(seed), w.acknowledged, false)
						} else {
							check(files.AfterPowerCut(seed), len(one), seed != 0)
						}
					}
				}
			}
		}
	}
}

// recoverFrom returns what the AOF holds, and checks that it can be appended to.
func recoverFrom(t *testing.T, files *vfstest.FS, mayNeedRepair bool, where string) []string {
	f := folderOf(files)
	got, found, err := load(f)
	if damage := new(Damage); mayNeedRepair && errors.As(err, &damage) {
		_, err = f.Repair(damage) // The disk kept a later file and lost the end of an earlier one.
	}
	require.NoError(t, err, where)
	if found {
		w := &writer{recorded: slices.Clone(got)}
		w.Log, err = f.Resume(Always)
		require.NoError(t, err, where)
		require.NoError(t, w.set(), where)
		require.Equal(t, w.recorded, mustLoad(t, files.AfterPowerCut(0)), where)
		require.NoError(t, w.Close(), where)
	}
	return got
}
