package process

import "math"

// DescriptorLimit returns the largest number, as Windows sets no such limit.
func DescriptorLimit() int { return math.MaxInt }
