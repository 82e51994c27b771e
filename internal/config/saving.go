package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Saving is the settings of the dump file.
type Saving struct {
	SavePoints              []SavePoint
	DBFilename              string
	RDBCompression          bool
	StopWritesOnBGSaveError bool
}

// A SavePoint calls for a save once so many seconds have passed and so many changes been made.
type SavePoint struct{ Seconds, Changes int64 }

func (s *Saving) settings() table {
	return table{
		{
			Name: "save", Default: "3600 1 300 100 60 10000",
			Doc:   `When to write the dump file, as pairs: after so many seconds, if there were so many changes; with any pair it is also written at shutdown, and "" is never.`,
			value: savePoints(&s.SavePoints),
		},
		{
			Name: "dbfilename", Default: "dump.rdb", Access: Protected,
			Doc:   "The name of the dump file in dir, which is loaded at the start.",
			value: fileName(&s.DBFilename),
		},
		{
			Name: "rdbcompression", Default: "yes",
			Doc:   "Whether long strings are compressed in snapshots.",
			value: boolean(&s.RDBCompression),
		},
		{
			Name: "stop-writes-on-bgsave-error", Default: "yes",
			Doc:   "Whether writes are refused from when a background save fails until one succeeds.",
			value: boolean(&s.StopWritesOnBGSaveError),
		},
	}
}

func savePoints(field *[]SavePoint) value {
	invalid := errors.New("Invalid save parameters")
	return value{
		parseWords: func(words []string) error {
			if *field = nil; strings.Join(words, "") == "" {
				return nil
			}
			if len(words)%2 != 0 {
				return invalid
			}
			for pair := range slices.Chunk(words, 2) {
				seconds, secondsErr := strconv.ParseInt(pair[0], 10, 64)
				changes, changesErr := strconv.ParseInt(pair[1], 10, 64)
				if secondsErr != nil || changesErr != nil || seconds < 1 || changes < 0 {
					return invalid
				}
				*field = append(*field, SavePoint{seconds, changes})
			}
			return nil
		},
		optional:    true,
		accumulates: true,
		format: func() string {
			var pairs []string
			for _, p := range *field {
				pairs = append(pairs, fmt.Sprint(p.Seconds, p.Changes))
			}
			return strings.Join(pairs, " ")
		},
	}
}

func fileName(field *string) value {
	return value{
		parse: func(word string) error {
			if *field = word; word == "" || word == "." || word == ".." || strings.ContainsAny(word, `/\`) {
				return errors.New("must be the name of a file, not a path")
			}
			return nil
		},
		format: func() string { return *field },
	}
}

func boolean(field *bool) value {
	return value{
		parse: func(word string) error {
			if *field = strings.EqualFold(word, "yes"); !*field && !strings.EqualFold(word, "no") {
				return errors.New("argument must be 'yes' or 'no'")
			}
			return nil
		},
		format: func() string {
			if *field {
				return "yes"
			}
			return "no"
		},
	}
}
