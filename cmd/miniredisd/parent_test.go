package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCutExitWithParent(t *testing.T) {
	for flags, want := range map[string]bool{
		"--port auto":                        false,
		"--port auto --exit-with-parent":     true,
		"--exit-with-parent --port auto":     true,
		"--port auto --exit-with-parent yes": true,
		"--exit-with-parent=yes --port auto": true,
		"--exit-with-parent no --port auto":  false,
	} {
		rest, wanted, err := cutExitWithParent(strings.Fields(flags))
		require.NoError(t, err)
		assert.Equal(t, []string{"--port", "auto"}, rest, flags)
		assert.Equal(t, want, wanted, flags)
	}
	_, _, err := cutExitWithParent([]string{"--exit-with-parent", "1234"})
	assert.ErrorContains(t, err, "takes yes, no or nothing")
}
