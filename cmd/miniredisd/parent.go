package main

import (
	"context"
	"log/slog"
	"slices"

	"miniredisd/internal/process"
)

// cutExitWithParent takes out the one flag that is about the process, and so is no setting of a
// server. Like those that are, it may have a yes or a no.
func cutExitWithParent(args []string) (rest []string, wanted bool) {
	i := slices.Index(args, "--exit-with-parent")
	if i < 0 {
		return args, false
	}
	after, wanted := args[i+1:], true
	if len(after) > 0 && (after[0] == "yes" || after[0] == "no") {
		after, wanted = after[1:], after[0] == "yes"
	}
	return slices.Concat(args[:i], after), wanted
}

// untilParentEnds returns a context that ends with the process that started this one.
func untilParentEnds(ctx context.Context, logger *slog.Logger) (context.Context, error) {
	await, err := process.WatchParent()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		await()
		logger.Info("Stopping, as the parent process has ended")
	}()
	return ctx, nil
}
