package resp

import "math"

// The most that a client may put in one request before it has logged in, as in Redis.
const (
	maxSmallArgs = 10
	maxSmallBulk = 16 << 10
)

// CheckSmall refuses the request at the start of input as soon as it announces more than logging in
// needs. It leaves any other fault for the parser to find.
func CheckSmall(input []byte) error {
	if len(input) == 0 || input[0] != '*' {
		return nil // An inline command has its own limit.
	}
	count, at, _ := anyLength(input, nil, nil)
	if count > maxSmallArgs {
		return ProtocolError("unauthenticated multibulk length")
	}
	for ; count > 0 && at < len(input); count-- {
		length, size, _ := bulkLength(input[at:], math.MaxInt64)
		if size == 0 {
			break
		}
		if length > maxSmallBulk {
			return ProtocolError("unauthenticated bulk length")
		}
		at += size + int(length) + len("\r\n")
	}
	return nil
}
