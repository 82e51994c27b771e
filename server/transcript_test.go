package server_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/internal/transcript"
	"miniredisd/server"
)

// TestTranscripts plays every transcript in each of its protocols, on both transports. To play one:
//
//	go test ./server -run TestTranscripts/string-set/resp2/native
func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/transcripts/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		script, err := transcript.Load(path)
		require.NoError(t, err)
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		for _, protocol := range script.Protocols {
			for _, transport := range []string{"native", "portable"} {
				t.Run(fmt.Sprintf("%s/%s/%s", name, protocol, transport), func(t *testing.T) {
					t.Parallel()
					playTranscript(t, script, protocol, transport == "portable")
				})
			}
		}
	}
}

func playTranscript(t *testing.T, script *transcript.Transcript, protocol transcript.Protocol, portable bool) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s, err := server.Start(t.Context(), server.Options{
		Args:      append([]string{"--dir", t.TempDir(), "--save", "", "--io-threads", *ioThreads}, script.Flags...),
		Listeners: []net.Listener{listener},
		Portable:  portable,
		Logger:    slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	require.NoError(t, err)

	if err := script.Run(s.Addr(), protocol); err != nil {
		t.Errorf("\n%v", err) // Testify would quote it onto one line.
	}
	assert.NoError(t, s.Check())

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	assert.NoError(t, s.Stop(ctx))
}
