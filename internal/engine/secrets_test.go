package engine_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"

	"miniredisd/internal/commands"
)

func TestRedactedHidesSecretsAndLeavesTheRequestAlone(t *testing.T) {
	for request, want := range map[string]string{
		"AUTH u p":                      "AUTH (redacted) (redacted)",
		"HELLO 3 SETNAME n auth u p":    "HELLO 3 SETNAME n auth (redacted) (redacted)",
		"ACL SETUSER u >p":              "ACL SETUSER (redacted) (redacted)",
		"ACL DRYRUN u AUTH p":           "ACL DRYRUN u AUTH (redacted)",
		"CONFIG SET hz 1 RequirePass p": "CONFIG SET hz 1 RequirePass (redacted)",
		"CONFIG SET requirpass p":       "CONFIG SET (redacted) (redacted)",
		"SET auth p":                    "SET auth p",
	} {
		args := bytes.Fields([]byte(request))
		shown := commands.Table().Resolve(args).Redacted(args)
		assert.Equal(t, want, string(bytes.Join(shown, []byte(" "))))
		assert.Equal(t, request, string(bytes.Join(args, []byte(" "))))
	}
}
