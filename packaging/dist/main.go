// Dist builds the release archives and their checksums. Run it from the project's root:
//
//	go run ./packaging/dist [-out folder] [linux/amd64 ...]
//
// The same source and Go version give the same bytes on any machine: the builds leave out paths and
// version control, and the archives have fixed times, owners and modes.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"miniredisd/internal/version"
)

const allTargets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

func main() {
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = strings.Fields(allTargets)
	}
	if err := release(os.DirFS("."), *out, targets, compile); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

// A compiler returns the program for a system and a processor.
type compiler func(system, arch string) ([]byte, error)

// release writes an archive for each target, and SHA256SUMS for those.
func release(project fs.FS, out string, targets []string, build compiler) error {
	documents, err := readDocuments(project)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		system, arch, _ := strings.Cut(target, "/")
		if system == "" || arch == "" {
			return fmt.Errorf("%q is not a target such as linux/amd64", target)
		}
		program, err := build(system, arch)
		if err != nil {
			return fmt.Errorf("building for %s: %w", target, err)
		}
		folder := fmt.Sprintf("miniredisd-%s-%s-%s", version.Server, system, arch)
		programName, name, pack := "miniredisd", folder+".tar.gz", packTar
		if system == "windows" {
			programName, name, pack = "miniredisd.exe", folder+".zip", packZip
		}
		archive, err := pack(folder, append([]file{{programName, 0o755, program}}, documents...))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}

// readDocuments returns what goes beside the program. Paths stay as they are, so that links work.
func readDocuments(project fs.FS) (files []file, err error) {
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "docs/[a-z]*.md", "docs/[a-z]*.svg", "packaging/*.conf", "packaging/*.service"} {
		names, _ := fs.Glob(project, pattern) // The patterns are well formed.
		if len(names) == 0 {
			return nil, fmt.Errorf("there is no %s: run this from the project's root", pattern)
		}
		for _, name := range names {
			contents, err := fs.ReadFile(project, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, 0o644, contents})
		}
	}
	return files, nil
}

func compile(system, arch string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "miniredisd-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // It is temporary.
	program := filepath.Join(scratch, "program")
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", program, "./cmd/miniredisd")
	// The levels are Go's defaults, which every processor of its kind has.
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch, "GOAMD64=v1", "GOARM64=v8.0")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}
