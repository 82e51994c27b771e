package config

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The transcripts compare the other defaults with Redis's.
func TestDefaultsAreSafe(t *testing.T) {
	dir, err := os.Getwd()
	require.NoError(t, err)
	c := Default()
	assert.Equal(t, dir, c.Dir)
	assert.Equal(t, 6379, c.Port)
	assert.Equal(t, []string{"127.0.0.1", "-::1"}, c.Bind)
	assert.True(t, c.ProtectedMode)
	assert.False(t, c.TestMode)
	assert.Equal(t, []Permission{Nobody, Nobody}, []Permission{c.EnableDebugCommand, c.EnableProtectedConfigs})
	assert.Equal(t, []int64{512 << 20, 1 << 30}, []int64{c.ProtoMaxBulkLen, c.ClientQueryBufferLimit})
	assert.Equal(t, OutputLimits{
		Normal:  OutputLimit{Hard: 1 << 30},
		Replica: OutputLimit{256 << 20, 64 << 20, 60},
		PubSub:  OutputLimit{32 << 20, 8 << 20, 60},
	}, c.OutputLimits)
	assert.Equal(t, []SavePoint{{3600, 1}, {300, 100}, {60, 10000}}, c.SavePoints)
	assert.True(t, c.StopWritesOnBGSaveError)
	assert.Equal(t, FsyncEverySecond, c.AppendFsync)
	assert.True(t, c.ActiveDefrag)
}

func TestEverySettingHasAValidDefaultAndHelp(t *testing.T) {
	help := strings.Join(strings.Fields(Usage()), " ")
	for _, s := range Settings() {
		if s.Access != Directive {
			require.NoError(t, s.setText(s.Default), s.Name)
			require.NoError(t, s.setText(s.value.format()), s.Name)
		}
		assert.Contains(t, help, "--"+s.Name)
		assert.Contains(t, help, s.Doc)
	}
}

func TestLogLevels(t *testing.T) {
	assert.Less(t, LogDebug.Level(), slog.LevelDebug)
	assert.Equal(t, slog.LevelDebug, LogVerbose.Level())
	assert.Equal(t, slog.LevelInfo, LogNotice.Level())
	assert.Equal(t, slog.LevelWarn, LogWarning.Level())
	assert.Greater(t, LogNothing.Level(), slog.LevelError)
}

// In these tests "|" separates the arguments.
func TestParseFlags(t *testing.T) {
	parent, err := filepath.Abs("..")
	require.NoError(t, err)
	for args, change := range map[string]func(*Config){
		"--port|1|--PORT|2":                         func(c *Config) { c.Port = 2 },
		"--port=1|--hz 20":                          func(c *Config) { c.Port, c.Hz = 1, 20 },
		"--bind|*|-::*":                             func(c *Config) { c.Bind = []string{"*", "-::*"} },
		"--bind|a|--bind|127.0.0.1 ::1":             func(c *Config) { c.Bind = []string{"127.0.0.1", "::1"} },
		"--dir|..":                                  func(c *Config) { c.Dir = parent },
		`--save||--save|--save=|--save ""|--hz|0`:   func(c *Config) { c.Hz, c.SavePoints = 1, nil },
		"--save|1|1|--save||--save|2 3|--save|4|5":  func(c *Config) { c.SavePoints = []SavePoint{{2, 3}, {4, 5}} },
		"--appendonly|NO|--proto-max-bulk-len|2MB":  func(c *Config) { c.ProtoMaxBulkLen = 2 << 20 },
		"--client-output-buffer-limit|slave|1k|2|3": func(c *Config) { c.OutputLimits.Replica = OutputLimit{1000, 2, 3} },
		"--client-output-buffer-limit|normal 0 0 0": func(c *Config) { c.OutputLimits.Normal.Hard = 0 },
	} {
		want := Default()
		change(&want)
		got, err := ParseFlags(strings.Split(args, "|"))
		require.NoError(t, err, args)
		assert.Equal(t, want, got, args)
	}
}

func TestParseFlagsErrors(t *testing.T) {
	for args, want := range map[string]string{
		"redis.conf|--port|1": `redis.conf: `,
		"-p|1":                `unknown flag "-p": flags start with two dashes`,
		"--prot|1":            `unknown flag "--prot": the nearest is --port`,
		"--max_clients=1":     `unknown flag "--max_clients": the nearest is --maxclients`,
		"--port|--hz|1":       `--port: needs a value`,
		"--bind":              `--bind: needs a value`,
		"--bind|-":            `--bind "-": an address is empty`,
		`--bind|"a`:           `--bind "\"a": unbalanced quotes`,
		"--port|1|2":          `--port "1 2": takes one value`,
		"--port|65536":        `--port "65536": argument must be between 0 and 65535 inclusive`,
		"--dir|flags.go":      `--dir "flags.go": not a directory`,
		"--dir|missing":       `--dir "missing": `,
		"--save|60":           `--save "60": Invalid save parameters`,
	} {
		_, err := ParseFlags(strings.Split(args, "|"))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParseFlags(f *testing.F) {
	f.Add(`--port=1|--bind|a "b"|--save|--client-output-buffer-limit pubsub 1kb|2|3`)
	f.Add("--loglevel|a\nb")
	f.Fuzz(func(t *testing.T, args string) {
		if _, err := ParseFlags(strings.Split(args, "|")); err != nil {
			require.NotContains(t, err.Error(), "\n")
		}
	})
}
