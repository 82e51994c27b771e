package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"miniredisd/internal/textfile"
)

const (
	maxFileSize = 16 * megabyte
	maxIncludes = 16 // nested
)

func readWhole(path string) ([]byte, error) {
	if err := textfile.CheckOrdinary(path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()                                                   //nolint:errcheck // It was only read.
	text, err := io.ReadAll(io.NewSectionReader(file, 0, maxFileSize+1)) // On macOS, /dev/stdin keeps its offset.
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is over 16 MB, so it is no configuration file", path)
	}
	return text, err
}

func (r *reader) readFile(path string) error {
	if path == os.DevNull { // Launchers give it for no file at all.
		return nil
	}
	if slices.Contains(r.open, path) || len(r.open) > maxIncludes {
		return fmt.Errorf("%s includes itself", path)
	}
	text, err := readWhole(path)
	if err != nil {
		return err
	}
	return r.readLines(path, textfile.Lines(text))
}

func (r *reader) readLines(path string, lines []string) error {
	r.open = append(r.open, path)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	for i, line := range lines {
		if err := r.readLine(fmt.Sprintf("%s, line %d", path, i+1), line); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readLine(where, line string) error {
	words, err := wordsOf(line)
	if err != nil {
		return fmt.Errorf("%s: %w", where, err)
	} else if len(words) == 0 {
		return nil
	}
	name, words := words[0], words[1:]
	switch err := r.apply(name, words, where+": "+name); {
	case err == nil:
		return nil
	case errors.Is(err, errUnknown):
		// What follows the name may be a password, as in requirepass=secret.
		name = regexp.MustCompile(`[=:].*`).ReplaceAllString(name, "=...")
		return fmt.Errorf("%s: unknown setting %.60q: the nearest is %s", where, name, r.nearest(name[:min(len(name), 60)]))
	case slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "#") }) && name != "user":
		return fmt.Errorf("%s: %s: %w (a comment needs a line of its own)", where, name, err)
	default:
		return fmt.Errorf("%s: %s%s: %w", where, name, r.shown(name, words), err)
	}
}

// wordsOf returns no words for a comment, which only a whole line can be.
func wordsOf(line string) ([]string, error) {
	if strings.HasPrefix(strings.TrimSpace(line), "#") {
		return nil, nil
	}
	return splitWords(line)
}

// include reads other files in place. As in Redis, a relative path starts from dir as it stands.
func (r *reader) include(words []string) error {
	if len(words) != 1 {
		return errors.New("takes one file or pattern")
	}
	paths := []string{r.config.InDir(words[0])}
	if strings.ContainsAny(words[0], "*?[") {
		var err error
		if paths, err = filepath.Glob(paths[0]); err != nil {
			return err
		}
		// As in a shell, a wildcard skips hidden files, such as an editor's.
		hidden := func(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
		paths = slices.DeleteFunc(paths, func(path string) bool { return hidden(path) && !hidden(words[0]) })
	}
	for _, path := range paths {
		if err := r.readFile(path); err != nil {
			return err
		}
	}
	return nil
}
