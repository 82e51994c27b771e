package main

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"miniredisd/internal/process"
)

// cutExitWithParent takes out the one flag that is about the process, and so is no setting of a
// server. Like those that are, it may have a yes or a no.
func cutExitWithParent(args []string) (rest []string, wanted bool, err error) {
	const flag = "--exit-with-parent"
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == flag && i+1 < len(args) && !strings.HasPrefix(args[i+1], "--") {
			i++
			arg += "=" + args[i]
		}
		switch value, isFlag := strings.CutPrefix(strings.ToLower(arg), flag); {
		case !isFlag:
			rest = append(rest, arg)
		case value == "" || value == "=yes" || value == "=no":
			wanted = value != "=no"
		default:
			return nil, false, fmt.Errorf("%q: %s takes yes, no or nothing", arg, flag)
		}
	}
	return rest, wanted, nil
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
