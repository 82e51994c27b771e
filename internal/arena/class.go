package arena

import "math/bits"

// Classes go up byte by byte from 8 to 32, and from there in 16 steps to each doubling:
// 34, 36 … 64, 68, 72 … 128 and so on. Rounding up therefore wastes at most one part in 16.
const (
	minBlock    = 8
	stepBits    = 4
	skipClasses = minBlock - 1 // the sizes below minBlock have no class

	// Classes up to maxSmall all use pages of one size, so a page emptied by one serves any other.
	maxSmall      = 4 << 10
	smallPageSize = minBlock << slotBits
)

func classOf(size int) int {
	n := uint(max(size, minBlock) - 1)
	shift := max(bits.Len(n)-1-stepBits, 0)
	return shift<<stepBits + int(n>>shift) - skipClasses
}

func sizeOfClass(class int) int {
	class += skipClasses
	shift := max(class>>stepBits-1, 0)
	return (class - shift<<stepBits + 1) << shift
}

// BlockSize returns the size of the block that Alloc gives for a request.
func BlockSize(size int) int {
	n := uint(max(size, minBlock) - 1)
	shift := max(bits.Len(n)-1-stepBits, 0)
	return int(n|(1<<shift-1)) + 1
}

// pageSize returns the size of a full-grown page for blocks of a class.
func pageSize(blockSize int) int {
	if blockSize <= maxSmall {
		return smallPageSize
	}
	return max(1, smallPageSize/blockSize) * blockSize
}

// ClassStats describe the pages of one class.
type ClassStats struct{ BlockSize, Pages, FreeBlocks int }

// Classes describes the classes that have pages, smallest first.
func (a *Arena) Classes() (stats []ClassStats) {
	for i, class := range a.classes {
		if size := sizeOfClass(i); class.pages > 0 {
			stats = append(stats, ClassStats{size, int(class.pages), int(class.room / int64(size))})
		}
	}
	return stats
}
