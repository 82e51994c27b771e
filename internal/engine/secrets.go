package engine

import "slices"

// SecretsFrom is Command.Secrets for a command whose arguments are all secret from one on.
func SecretsFrom(first int) func(args [][]byte, i int) bool {
	return func(_ [][]byte, i int) bool { return i >= first }
}

// Redacted returns a request's arguments as others may see them. It leaves args as they are.
func (c *Command) Redacted(args [][]byte) [][]byte {
	if c.Secrets == nil {
		return args
	}
	shown := slices.Clone(args)
	for i := range args {
		if c.Secrets(args, i) {
			shown[i] = []byte("(redacted)")
		}
	}
	return shown
}
