package sds

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLayout(t *testing.T) {
	for n, header := range map[int][]byte{
		0:     {0x00},
		31:    {0xf8},
		32:    {1, 32},
		255:   {1, 255},
		256:   {2, 1, 0},
		65535: {2, 255, 255},
		65536: {3, 0, 1, 0, 0},
	} {
		text := bytes.Repeat([]byte{0}, n)
		block := make([]byte, Size(n)+3)
		require.Equal(t, Size(n), Put(block, text))
		require.Equal(t, header, block[:KindOf(block).HeaderSize()])
		require.Equal(t, text, Text(block))
	}
}

func TestEveryKindCanHoldAShortText(t *testing.T) {
	for kind, headerSize := range []int{1, 2, 3, 5, 9} {
		block := make([]byte, 20)
		copy(Init(block, Kind(kind), 2), "hi")
		start, end := Bounds(block)
		require.Equal(t, []int{headerSize, headerSize + 2}, []int{start, end})
		require.Equal(t, "hi", string(Text(block)))
	}
}

func TestFitsNeedsBothRoomAndAWideEnoughHeader(t *testing.T) {
	block := make([]byte, 40)
	Init(block, Kind5, 3)
	require.True(t, Fits(block, 31))
	require.False(t, Fits(block, 32))
	Init(block, Kind8, 3)
	require.True(t, Fits(block, 38))
	require.False(t, Fits(block, 39))
}

func TestGrowingCopiesEachByteABoundedNumberOfTimes(t *testing.T) {
	const final = 512 << 20
	copied := 0
	for n := 1; n < final; n = Roomy(n + 1) {
		copied += n
	}
	require.Less(t, copied/final, 10)
}
