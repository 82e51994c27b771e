// Package textfile reads files as people's editors save them.
package textfile

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Lines returns a file's lines, without their endings, which may be LF, CRLF or CR. A byte order
// mark says that the file is UTF-8 or UTF-16. Without one, its bytes are taken as they are.
func Lines(file []byte) []string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // Bad UTF-16 becomes U+FFFD.
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
}

// CheckOrdinary refuses a pipe or a device. Settings and users are read more than once, and such a
// file would then be empty, with its passwords gone, or keep the server waiting.
func CheckOrdinary(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file, so it could not be read again: save its text in one", path)
	}
	return nil
}
