//go:build !purego

package cpu

import "golang.org/x/sys/cpu"

// block is how many bytes, or unpacked values, a kernel's input must be a multiple of.
const block = 128

// vectorShare returns how much of a length is for the kernel.
func vectorShare(n int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return n &^ (block - 1)
}

func onesCountVector(b []byte) (count, done int) {
	switch done = vectorShare(len(b)); {
	case done == 0:
		return 0, 0
	case cpu.X86.HasAVX512VPOPCNTDQ:
		return onesCountAVX512(&b[0], done), done
	}
	return onesCountAVX2(&b[0], done), done
}

func andVector(dst, a, b []byte) (done int) {
	if done = vectorShare(len(dst)); done > 0 {
		andAVX2(&dst[0], &a[0], &b[0], done)
	}
	return done
}

func orVector(dst, a, b []byte) (done int) {
	if done = vectorShare(len(dst)); done > 0 {
		orAVX2(&dst[0], &a[0], &b[0], done)
	}
	return done
}

func xorVector(dst, a, b []byte) (done int) {
	if done = vectorShare(len(dst)); done > 0 {
		xorAVX2(&dst[0], &a[0], &b[0], done)
	}
	return done
}

func maxUnpack6Vector(values, packed []byte) (largest byte, done int) {
	if done = vectorShare(len(values)); done > 0 {
		largest = maxUnpack6AVX2(&values[0], &packed[0], done)
	}
	return largest, done
}

func pack6Vector(packed, values []byte) (done int) {
	if done = vectorShare(len(values)); done > 0 {
		pack6AVX2(&packed[0], &values[0], done)
	}
	return done
}

//go:noescape
func onesCountAVX512(b *byte, n int) int

//go:noescape
func onesCountAVX2(b *byte, n int) int

//go:noescape
func andAVX2(dst, a, b *byte, n int)

//go:noescape
func orAVX2(dst, a, b *byte, n int)

//go:noescape
func xorAVX2(dst, a, b *byte, n int)

//go:noescape
func maxUnpack6AVX2(values, packed *byte, n int) byte

//go:noescape
func pack6AVX2(packed, values *byte, n int)
