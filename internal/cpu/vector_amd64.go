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
	if done = vectorShare(len(values)); done == 0 {
		return 0, 0
	}
	// Raising a value twice does no harm, so the ends overlap a middle that is aligned.
	part := func(at, n int) byte {
		if cpu.X86.HasAVX512VBMI {
			return maxUnpack6AVX512(&values[at], &packed[at/4*3], n)
		}
		return maxUnpack6AVX2(&values[at], &packed[at/4*3], n)
	}
	if done > block {
		largest = max(part(0, block), part(ToLine(values)&^3, done-block))
	}
	return max(largest, part(done-block, block)), done
}

func pack6Vector(packed, values []byte) (done int) {
	if done = vectorShare(len(values)); done > 0 {
		pack6AVX2(&packed[0], &values[0], done)
	}
	return done
}

// histogramVector counts four numbers in each pass, until it has accounted for every value. It
// goes piece by piece, as the kernel counts in single bytes.
func histogramVector(counts *[64]int, values []byte) (done int) {
	done = vectorShare(len(values))
	const most = 32 * block
	for at := 0; at < done; at += most {
		piece := values[at:min(at+most, done)]
		for first, left := 0, len(piece); left > 0; first += 4 {
			var four [4]int
			countFourAVX2(&four, &piece[0], len(piece), first)
			for i, n := range four {
				counts[first+i] += n
				left -= n
			}
		}
	}
	return done
}

func skipRunsVector(runs []byte, most int) (skipped, covered int, seconds uint64) {
	const vector = 32
	if !cpu.X86.HasAVX2 || len(runs) < vector {
		return 0, 0, 0
	}
	return skipRunsAVX2(&runs[0], len(runs)&^(vector-1), most)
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
func maxUnpack6AVX512(values, packed *byte, n int) byte

//go:noescape
func maxUnpack6AVX2(values, packed *byte, n int) byte

//go:noescape
func pack6AVX2(packed, values *byte, n int)

//go:noescape
func countFourAVX2(counts *[4]int, values *byte, n, first int)

//go:noescape
func skipRunsAVX2(runs *byte, n, most int) (skipped, covered int, seconds uint64)
