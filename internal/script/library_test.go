package script

import (
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"miniredisd/internal/lua"
)

func TestALibraryThatKeepsTooMuchStartsAgain(t *testing.T) {
	var l Libraries
	logger := slog.New(slog.DiscardHandler)
	for name, size := range map[string]string{"small": "10", "large": "1e6"} {
		_, err := l.Load([]byte("#!lua name="+name+"\nlocal kept = {}\nredis.register_function('"+name+"', function() "+
			"kept[#kept + 1] = string.rep('x', "+size+") return #kept end)"), LoadOptions{Logger: logger, Stored: true})
		require.NoError(t, err)
	}
	call := func(name string) lua.Value {
		l.interpreter.loading = &loading{deadline: time.Now().Add(time.Hour)} // It takes interrupts with no engine.
		result, failure := l.interpreter.call(l.Find([]byte(name)).code, nil, nil)
		require.Nil(t, failure)
		return result
	}
	for i, want := range []lua.Number{1, 2, 3, 1} {
		require.Equal(t, want, call("large"))
		require.Equal(t, lua.Number(i+1), call("small"))
		l.restartSwollen(2_500_000, logger)
	}
}
