package interop

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCLIFindsHotKeys(t *testing.T) {
	s := startServer(t)
	s.run(t, "CONFIG SET maxmemory-policy allkeys-lfu lfu-log-factor 0 lfu-decay-time 0\nMSET hot 1 warm 2 cold 3\n"+
		strings.Repeat("GET hot\nGET hot\nGET warm\n", 20), "redis-cli")

	assert.Regexp(t, `counter: 45\tkeyname: "?hot"?\n.*counter: 25\tkeyname: "?warm"?\n.*counter: 5\tkeyname: "?cold`,
		s.run(t, "", "redis-cli", "--hotkeys"))
}
