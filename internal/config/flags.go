package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// ParseFlags returns the defaults as changed by args, which are redis-server's: perhaps the name of
// a configuration file, and then flags, each "--name" and the words up to the next. An error is one
// line for the user.
func ParseFlags(args []string) (Config, error) {
	r := newReader()
	if len(args) > 0 && !isFlag(args[0]) {
		if err := r.readMainFile(args[0]); err != nil {
			return Config{}, err
		}
		args = args[1:]
	}
	for len(args) > 0 {
		end := 1
		for end < len(args) && !isFlag(args[end]) {
			end++
		}
		if err := r.applyFlag(args[0], args[1:end]); err != nil {
			return Config{}, err
		}
		args = args[end:]
	}
	return r.finish()
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "--") }

func (r *reader) readMainFile(name string) (err error) {
	if strings.HasPrefix(name, "-") {
		return notAFlag(name)
	}
	if r.config.File, err = filepath.Abs(name); err != nil {
		return err
	}
	return r.readFile(r.config.File)
}

func notAFlag(arg string) error {
	return fmt.Errorf("unknown flag %q: flags start with two dashes, as in --port 6380", arg)
}

// applyFlag applies one flag. Its first words may be in the same argument as its name, after "=" or,
// as some launchers pass them, after a space.
func (r *reader) applyFlag(flag string, words []string) error {
	if !isFlag(flag) {
		return notAFlag(flag)
	}
	name, attached := flag[2:], ""
	if i := strings.IndexAny(name, "= "); i >= 0 {
		name, attached = name[:i], name[i:]
	}
	first, err := splitWords(attached)
	if word, ok := strings.CutPrefix(attached, "="); ok {
		first, err = []string{word}, nil
	}
	if words = append(first, words...); err == nil {
		err = r.apply(name, words, "--"+name)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errUnknown):
		return fmt.Errorf("unknown flag %q: the nearest is --%s", "--"+name, r.nearest(name))
	}
	return fmt.Errorf("--%s%s: %w", name, r.shown(name, words), err)
}

// Usage returns the text for --help.
func Usage() string {
	var b strings.Builder
	b.WriteString(`Usage: miniredisd [redis.conf] [--setting value ...] ...
       miniredisd check FILE [--fix]    verify an RDB or AOF; cut a damaged AOF
       miniredisd --help | --version

Example: miniredisd --port 6380 --bind 127.0.0.1

With --exit-with-parent, it stops when the process that started it ends.

Sizes take the units kb, mb and gb (powers of 1024) or k, m and g (of 1000).

Settings, with their defaults:
`)
	for _, s := range Settings() {
		fmt.Fprintf(&b, "\n  --%s %s\n", strings.Join(s.names(), ", --"), cmp.Or(s.Default, `""`))
		writeWrapped(&b, s.Doc)
	}
	return b.String()
}

// writeWrapped writes text as indented lines that fit a terminal.
func writeWrapped(b *strings.Builder, text string) {
	const indent, width = "     ", 79
	line := indent
	for word := range strings.FieldsSeq(text) {
		if len(line)+1+len(word) > width {
			b.WriteString(line + "\n")
			line = indent
		}
		line += " " + word
	}
	b.WriteString(line + "\n")
}
