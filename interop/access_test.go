package interop

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCLILogsInAsAUser(t *testing.T) {
	s := startServer(t)
	s.run(t, "ACL SETUSER shop on >s3cret ~cart:* +@read +@write +acl|whoami\nCONFIG SET requirepass root\n", "redis-cli")

	assert.Contains(t, s.run(t, "", "redis-cli", "PING"), "NOAUTH")
	assert.Equal(t, "default\n", s.run(t, "", "redis-cli", "--no-auth-warning", "-a", "root", "ACL", "WHOAMI"))
	for _, protocol := range []string{"-2", "-3"} {
		output := s.run(t, "ACL WHOAMI\nSET cart:1 tea\nGET price:1\n",
			"redis-cli", protocol, "--no-auth-warning", "--user", "shop", "--pass", "s3cret")
		assert.Contains(t, output, "shop\nOK\nNOPERM No permissions to access a key")
	}
}
