package config

import (
	"crypto/rand"
	"math"
	"slices"
	"strings"
)

// AutoPort is the port setting that has the system pick a free one.
const AutoPort = -1

func (c *Config) testingSettings() table {
	return table{{
		Name: "test-mode", Default: "no", Access: Immutable,
		Doc:   "Whether any client may use TESTING to move the clock, roll the data back and inject faults; nothing is then loaded or saved unless a flag asks for it.",
		value: boolean(&c.TestMode),
	}}
}

// keepOffFiles changes the defaults of a server in test mode, given the settings that flags named.
func (c *Config) keepOffFiles(named []string) {
	if !slices.Contains(named, "save") {
		c.SavePoints = nil
	}
	namesFiles := slices.ContainsFunc(named, func(name string) bool {
		return slices.Contains([]string{"dir", "dbfilename", "appenddirname", "appendfilename"}, name)
	})
	if namesFiles || c.AppendOnly || len(c.SavePoints) > 0 {
		return
	}
	// With names of its own it finds nothing to load, and if the code under test should send SAVE,
	// that replaces nobody's dump.
	own := "test-" + strings.ToLower(rand.Text()[:10])
	c.DBFilename, c.AppendDirname = own+".rdb", own+"-appendonlydir"
}

func port(field *int) value {
	v := integer(field, 0, math.MaxUint16)
	parseNumber, formatNumber := v.parse, v.format
	v.format = func() string {
		if *field == AutoPort {
			return "auto"
		}
		return formatNumber()
	}
	v.parse = func(word string) error {
		if *field = AutoPort; strings.EqualFold(word, "auto") {
			return nil
		}
		return parseNumber(word)
	}
	return v
}
