package config

import (
	"cmp"
	"fmt"
	"strings"
)

// ParseFlags returns the defaults as changed by args, which are redis-server's
// flags: "--name" and then the words up to the next flag. Where a flag repeats,
// the later one wins, except that save points add up. An error is one line for the user.
func ParseFlags(args []string) (Config, error) {
	if len(args) > 0 && !isFlag(args[0]) {
		if len(args[0]) > 1 && args[0][0] == '-' {
			return Config{}, fmt.Errorf("unknown flag %q: flags start with two dashes, as in --port 6380", args[0])
		}
		return Config{}, fmt.Errorf("cannot use %q: configuration files are not read yet, so give settings as flags, as in --port 6380", args[0])
	}
	c := Default()
	settings, given := c.settings(), map[string][]string{}
	var named []string
	for len(args) > 0 {
		end := 1
		for end < len(args) && !isFlag(args[end]) {
			end++
		}
		setting, err := settings.applyFlag(args[0], args[1:end], given)
		if err != nil {
			return Config{}, err
		}
		named, args = append(named, setting), args[end:]
	}
	if c.TestMode {
		c.keepOffFiles(named)
	}
	return c, nil
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "--") }

// applyFlag applies one flag, and returns the name of its setting. Its first words may be in the
// same argument as its name, after "=" or, as some launchers pass them, after a space.
func (t table) applyFlag(flag string, words []string, given map[string][]string) (string, error) {
	name, attached := flag[2:], ""
	if i := strings.IndexAny(name, "= "); i >= 0 {
		name, attached = name[:i], name[i:]
	}
	s := t.find(name)
	if s == nil {
		return "", fmt.Errorf("unknown flag %q: the nearest is --%s", "--"+name, t.nearest(name))
	}
	first, err := splitWords(attached)
	if word, ok := strings.CutPrefix(attached, "="); ok {
		first, err = []string{word}, nil
	}
	words = append(first, words...)
	if err == nil {
		err = s.setWords(words)
	}
	if err == nil && s.value.accumulates {
		if added := strings.Fields(s.value.format()); len(added) == 0 {
			delete(given, s.Name)
		} else {
			given[s.Name] = append(given[s.Name], added...)
			err = s.setWords(given[s.Name])
		}
	}
	switch {
	case err == nil:
		return s.Name, nil
	case len(words) == 0 || s.Secret:
		return "", fmt.Errorf("--%s: %w", name, err)
	}
	return "", fmt.Errorf("--%s %q: %w", name, strings.Join(words, " "), err)
}

// Usage returns the text for --help.
func Usage() string {
	var b strings.Builder
	b.WriteString(`Usage: miniredisd [--setting value ...] ...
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
