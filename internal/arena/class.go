package arena

import "math/bits"

// Classes go up in steps of 2 bytes from 8 to 64, and from there in 16 steps to each doubling:
// 68, 72 … 128, 136, 144 … 256 and so on. Rounding up therefore wastes at most one part in 16.
const (
	minBlock    = 8
	stepBits    = 4
	skipClasses = minBlock/2 - 1 // the sizes 2, 4 and 6 have no class

	// Classes up to maxSmall all use pages of one size, so a page emptied by one serves any other.
	maxSmall      = 4 << 10
	smallPageSize = minBlock << slotBits
)

func classOf(size int) int {
	n := uint(max(size, minBlock) - 1)
	shift := max(bits.Len(n)-1-stepBits, 1)
	return (shift-1)<<stepBits + int(n>>shift) - skipClasses
}

func sizeOfClass(class int) int {
	class += skipClasses
	shift := max(class>>stepBits, 1)
	return (class - (shift-1)<<stepBits + 1) << shift
}

// BlockSize returns the size of the block that Alloc gives for a request.
func BlockSize(size int) int {
	n := uint(max(size, minBlock) - 1)
	shift := max(bits.Len(n)-1-stepBits, 1)
	return int(n|(1<<shift-1)) + 1
}

// pageSize returns the size of a full-grown page for blocks of a class.
func pageSize(blockSize int) int {
	if blockSize <= maxSmall {
		return smallPageSize
	}
	return max(1, smallPageSize/blockSize) * blockSize
}
