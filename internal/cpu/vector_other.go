//go:build !amd64 || purego

package cpu

func onesCountVector([]byte) (count, done int)                          { return 0, 0 }
func andVector(_, _, _ []byte) (done int)                               { return 0 }
func orVector(_, _, _ []byte) (done int)                                { return 0 }
func xorVector(_, _, _ []byte) (done int)                               { return 0 }
func maxUnpack6Vector(_, _ []byte) (largest byte, done int)             { return 0, 0 }
func pack6Vector(_, _ []byte) (done int)                                { return 0 }
func histogramVector(*[64]int, []byte) (done int)                       { return 0 }
func skipRunsVector([]byte, int) (skipped, covered int, seconds uint64) { return 0, 0, 0 }
