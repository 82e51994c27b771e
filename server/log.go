package server

import (
	"context"
	"log/slog"
)

// filterLogs applies a level that can change at any time to a logger, which may be nil.
func filterLogs(logger *slog.Logger, level func() slog.Level) *slog.Logger {
	if logger == nil {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(levelFilter{logger.Handler(), level})
}

type levelFilter struct {
	slog.Handler
	level func() slog.Level
}

func (f levelFilter) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= f.level() && f.Handler.Enabled(ctx, level)
}

func (f levelFilter) WithAttrs(attrs []slog.Attr) slog.Handler {
	return levelFilter{f.Handler.WithAttrs(attrs), f.level}
}

func (f levelFilter) WithGroup(name string) slog.Handler {
	return levelFilter{f.Handler.WithGroup(name), f.level}
}
