package number

import (
	"math"
	"strconv"
)

// ParseDouble reads a score or a coordinate. It refuses NaN.
func ParseDouble(b []byte) (float64, bool) {
	f, err := strconv.ParseFloat(string(b), 64)
	return f, err == nil && !math.IsNaN(f)
}

// AppendDouble writes f in the shortest form that reads back the same.
func AppendDouble(dst []byte, f float64) []byte { return strconv.AppendFloat(dst, f, 'g', -1, 64) }
