//go:build !purego

package cpu

import "golang.org/x/sys/cpu"

func foldCRCVector(folded *[CRCBlock]byte, f *CRCFolder, crc uint64, b []byte) (done int) {
	if done = vectorShare(len(b)); done == 0 || !cpu.X86.HasPCLMULQDQ {
		return 0
	}
	foldCRCAVX(folded, f, crc, &b[0], done)
	return done
}

//go:noescape
func foldCRCAVX(folded *[CRCBlock]byte, f *CRCFolder, crc uint64, b *byte, n int)
