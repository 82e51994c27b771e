package config

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"miniredisd/internal/number"
)

// A value converts between text and one field of a Config. It has either parse
// or, if it takes several words, parseWords. Their errors are the reasons that
// Redis gives in its replies. After one the field is undefined, so callers parse
// into a copy.
type value struct {
	parse       func(word string) error
	parseWords  func(words []string) error
	optional    bool // Its flag may have no words.
	accumulates bool // A repeated flag adds its words to the earlier ones, unless they are empty.
	format      func() string
}

func parseInteger(word string, low, high int64) (int64, error) {
	n, ok := number.ParseInt([]byte(word))
	if !ok {
		return 0, errors.New("argument couldn't be parsed into an integer")
	}
	if n < low || n > high {
		return 0, rangeError(low, high)
	}
	return n, nil
}

func rangeError(low, high int64) error {
	return fmt.Errorf("argument must be between %d and %d inclusive", low, high)
}

func integer(field *int, low, high int64) value {
	return value{
		parse: func(word string) error {
			n, err := parseInteger(word, low, high)
			*field = int(n)
			return err
		},
		format: func() string { return strconv.Itoa(*field) },
	}
}

// clamped is a count that is moved into its range rather than refused.
func clamped(field *int, low, high int) value {
	v := integer(field, 0, math.MaxInt32)
	parse := v.parse
	v.parse = func(word string) error {
		err := parse(word)
		*field = min(max(*field, low), high)
		return err
	}
	return v
}

// ParseMemory reads a size of at least low bytes. The units k, m and g are
// powers of 1000, and kb, mb and gb powers of 1024.
func ParseMemory(word string, low int64) (int64, error) {
	suffix := strings.TrimLeft(word, "0123456789")
	unit, ok := map[string]int64{
		"": 1, "b": 1, "k": 1e3, "m": 1e6, "g": 1e9, "kb": 1 << 10, "mb": 1 << 20, "gb": 1 << 30,
	}[strings.ToLower(suffix)]
	if !ok {
		return 0, errors.New("argument must be a memory value")
	}
	n, err := strconv.ParseInt(strings.TrimSuffix(word, suffix), 10, 64)
	if err != nil || n > math.MaxInt64/unit || n*unit < low {
		return 0, rangeError(low, math.MaxInt64)
	}
	return n * unit, nil
}

func memory(field *int64, low int64) value {
	return value{
		parse: func(word string) (err error) {
			*field, err = ParseMemory(word, low)
			return err
		},
		format: func() string { return strconv.FormatInt(*field, 10) },
	}
}

func choice[T ~string](field *T, choices ...T) value {
	return value{
		parse: func(word string) error {
			*field = T(strings.ToLower(word))
			if slices.Contains(choices, *field) {
				return nil
			}
			names := make([]string, len(choices))
			for i, name := range choices {
				names[i] = string(name)
			}
			return errors.New("argument(s) must be one of the following: " + strings.Join(names, ", "))
		},
		format: func() string { return string(*field) },
	}
}

func directory(field *string) value {
	return value{
		parse: func(word string) error {
			if info, err := os.Stat(word); err != nil {
				return errors.Unwrap(err) // The caller names the path.
			} else if !info.IsDir() {
				return errors.New("not a directory")
			}
			path, err := filepath.Abs(word)
			*field = path
			return err
		},
		format: func() string { return *field },
	}
}

func addresses(field *[]string) value {
	return value{
		parseWords: func(words []string) error {
			// To a listener an empty address means all of them, which nobody asked for.
			if slices.Contains(words, "") || slices.Contains(words, "-") {
				return errors.New("an address is empty")
			}
			*field = slices.Clone(words)
			return nil
		},
		format: func() string { return strings.Join(*field, " ") },
	}
}
