//go:build !amd64 || purego

package cpu

func foldCRCVector(*[CRCBlock]byte, *CRCFolder, uint64, []byte) (done int) { return 0 }
