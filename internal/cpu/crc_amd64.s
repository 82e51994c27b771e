//go:build !purego

#include "textflag.h"

// FOLD multiplies each half of a lane by its power in X4, and adds the lane's next 16 bytes.
#define FOLD(lane, offset) \
	VPCLMULQDQ $0x00, X4, lane, X5   \
	VPCLMULQDQ $0x11, X4, lane, lane \
	VPXOR      offset(SI), X5, X5    \
	VPXOR      X5, lane, lane

// func foldCRCAVX(folded *[64]byte, f *CRCFolder, crc uint64, b *byte, n int)
TEXT ·foldCRCAVX(SB), NOSPLIT, $0-40
	MOVQ    folded+0(FP), DI
	MOVQ    f+8(FP), AX
	MOVQ    crc+16(FP), BX
	MOVQ    b+24(FP), SI
	MOVQ    n+32(FP), CX
	VMOVDQU (AX), X4
	VMOVQ   BX, X0
	VPXOR   (SI), X0, X0
	VMOVDQU 16(SI), X1
	VMOVDQU 32(SI), X2
	VMOVDQU 48(SI), X3
	SUBQ    $64, CX

loop:
	ADDQ $64, SI
	FOLD(X0, 0)
	FOLD(X1, 16)
	FOLD(X2, 32)
	FOLD(X3, 48)
	SUBQ $64, CX
	JNZ  loop

	VMOVDQU X0, (DI)
	VMOVDQU X1, 16(DI)
	VMOVDQU X2, 32(DI)
	VMOVDQU X3, 48(DI)
	RET
