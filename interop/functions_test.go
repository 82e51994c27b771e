package interop

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestRealServersLoadOurFunctions passes a library through each kind of file, and FUNCTION DUMP.
func TestRealServersLoadOurFunctions(t *testing.T) {
	skipAgainstRedis(t)
	library := "#!lua name=lib\nredis.register_function('echo', function(keys, args) return args[1] end)\n" + strings.Repeat("-- compressible\n", 20)
	for _, program := range []string{"redis-server-7.2", "redis-server", "valkey-server"} {
		for _, mode := range [][]string{
			{"--save", "3600 1"}, {"--appendonly", "yes"}, {"--appendonly", "yes", "--aof-use-rdb-preamble", "no"},
		} {
			t.Run(fmt.Sprint(program, mode), func(t *testing.T) {
				ctx, flags := t.Context(), append([]string{"--dir", t.TempDir()}, mode...)
				ours := startLoaded(t, miniredisd, flags...)
				client := ours.client(t, 3)
				expect(t, "lib", client.FunctionLoad(ctx, library))
				payload := client.FunctionDump(ctx).Val()
				if mode[0] == "--appendonly" { // Switching it on again puts the library in the base.
					expect(t, "OK", client.ConfigSet(ctx, "appendonly", "no"))
					expect(t, "OK", client.ConfigSet(ctx, "appendonly", "yes"))
				}
				require.NoError(t, ours.process.Signal(syscall.SIGTERM))
				require.NoError(t, ours.wait())

				theirs := startLoaded(t, tool(t, program), flags...).client(t, 3)
				expect[any](t, "a", theirs.FCall(ctx, "echo", nil, "a"))
				expect(t, "OK", theirs.FunctionFlush(ctx))
				expect(t, "OK", theirs.FunctionRestore(ctx, payload))

				fresh := startLoaded(t, miniredisd).client(t, 3)
				expect(t, "OK", fresh.FunctionRestore(ctx, theirs.FunctionDump(ctx).Val()))
				expect[any](t, "b", fresh.FCall(ctx, "echo", nil, "b"))
			})
		}
	}
}
