// Miniredisd is an in-memory server that Redis clients can talk to.
//
// Run it with --help for its settings.
package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"miniredisd/internal/check"
	"miniredisd/internal/config"
	"miniredisd/internal/version"
)

func main() {
	args := os.Args[1:]
	switch {
	case slices.Contains(args, "--help") || slices.Equal(args, []string{"-h"}):
		fmt.Print(config.Usage())
	case slices.Contains(args, "--version") || slices.Equal(args, []string{"-v"}):
		fmt.Printf("miniredisd %s (answers as Redis %s; %s %s/%s)\n",
			version.Server, version.Redis, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	case len(args) > 0 && args[0] == "check":
		exitOn(check.Run(args[1:], os.Stdout))
	default:
		exitOn(serve(args))
	}
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "miniredisd:", err)
		os.Exit(1)
	}
}
