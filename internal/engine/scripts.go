package engine

// Scripts is what the commands for scripts and functions keep between calls.
type Scripts interface {
	// Close frees the interpreter.
	Close()
}
