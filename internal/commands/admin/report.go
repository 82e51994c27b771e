package admin

import (
	"fmt"
	"strconv"
	"strings"
)

// A report is the text of INFO.
type report struct{ strings.Builder }

func (r *report) heading(title string) {
	if r.Len() > 0 {
		r.WriteString("\r\n")
	}
	r.WriteString("# " + title + "\r\n")
}

// text writes a field. Line breaks in its value, as in a path, become spaces.
func (r *report) text(name, value string) {
	r.WriteString(name + ":" + strings.ReplaceAll(strings.ReplaceAll(value, "\r", " "), "\n", " ") + "\r\n")
}

func (r *report) decimal(name string, f float64) { r.text(name, strconv.FormatFloat(f, 'f', 2, 64)) }
func (r *report) int(name string, n int)         { r.int64(name, int64(n)) }
func (r *report) int64(name string, n int64)     { r.text(name, strconv.FormatInt(n, 10)) }

// size writes a number of bytes twice: exactly, and for people.
func (r *report) size(name string, n int64) {
	r.int64(name, n)
	r.text(name+"_human", forPeople(n))
}

func forPeople(n int64) string {
	human := fmt.Sprintf("%dB", n)
	for i, unit := range "KMGTP" {
		if scale := int64(1) << (10 * (i + 1)); n >= scale {
			human = fmt.Sprintf("%.2f%c", float64(n)/float64(scale), unit)
		}
	}
	return human
}
