//go:build !purego

#include "textflag.h"
#include "vector_amd64.h"

// In every kernel n is a positive multiple of 128.

// COMBINE is the body of a func(dst, a, b *byte, n int).
#define COMBINE(OP) \
	MOVQ    dst+0(FP), DI;        \
	MOVQ    a+8(FP), SI;          \
	MOVQ    b+16(FP), DX;         \
	MOVQ    n+24(FP), CX;         \
	XORL    AX, AX;               \
loop:                             \
	VMOVDQU (SI)(AX*1), Y0;       \
	VMOVDQU 32(SI)(AX*1), Y1;     \
	OP      (DX)(AX*1), Y0, Y0;   \
	OP      32(DX)(AX*1), Y1, Y1; \
	VMOVDQU Y0, (DI)(AX*1);       \
	VMOVDQU Y1, 32(DI)(AX*1);     \
	ADDQ    $64, AX;              \
	CMPQ    AX, CX;               \
	JB      loop;                 \
	VZEROUPPER

// func onesCountAVX512(b *byte, n int) int
TEXT ·onesCountAVX512(SB), NOSPLIT, $0-24
	MOVQ  b+0(FP), SI
	MOVQ  n+8(FP), CX
	VPXOR X0, X0, X0

loop:
	VPOPCNTQ (SI), Z1
	VPOPCNTQ 64(SI), Z2
	VPADDQ   Z1, Z2, Z1
	VPADDQ   Z1, Z0, Z0
	ADDQ     $128, SI
	SUBQ     $128, CX
	JNZ      loop

	VEXTRACTI64X4 $1, Z0, Y1
	VPADDQ        Y1, Y0, Y0
	SUM
	MOVQ          AX, ret+16(FP)
	VZEROUPPER
	RET

// How many bits are set in each number from 0 to 15.
DATA nibbleOnes<>+0(SB)/8, $0x0302020102010100
DATA nibbleOnes<>+8(SB)/8, $0x0403030203020201
GLOBL nibbleOnes<>(SB), RODATA|NOPTR, $16

// COUNT adds the counts of 32 bytes to the bytes of Y1. A shuffle is 32 lookups in that table.
#define COUNT(offset) \
	VMOVDQU offset(SI), Y2; \
	VPSRLW  $4, Y2, Y3;     \
	VPAND   Y5, Y2, Y2;     \
	VPAND   Y5, Y3, Y3;     \
	VPSHUFB Y2, Y4, Y2;     \
	VPSHUFB Y3, Y4, Y3;     \
	VPADDB  Y2, Y3, Y2;     \
	VPADDB  Y2, Y1, Y1

// func onesCountAVX2(b *byte, n int) int
TEXT ·onesCountAVX2(SB), NOSPLIT, $0-24
	MOVQ           b+0(FP), SI
	MOVQ           n+8(FP), CX
	VBROADCASTI128 nibbleOnes<>(SB), Y4
	SPLAT(0x0f0f0f0f, X5, Y5)
	VPXOR          Y6, Y6, Y6
	VPXOR          Y0, Y0, Y0

loop:
	VPXOR   Y1, Y1, Y1
	COUNT(0)
	COUNT(32)
	COUNT(64)
	COUNT(96)
	VPSADBW Y6, Y1, Y1 // Adds up each eight bytes.
	VPADDQ  Y1, Y0, Y0
	ADDQ    $128, SI
	SUBQ    $128, CX
	JNZ     loop

	SUM
	MOVQ AX, ret+16(FP)
	VZEROUPPER
	RET

TEXT ·andAVX2(SB), NOSPLIT, $0-32
	COMBINE(VPAND)
	RET

TEXT ·orAVX2(SB), NOSPLIT, $0-32
	COMBINE(VPOR)
	RET

TEXT ·xorAVX2(SB), NOSPLIT, $0-32
	COMBINE(VPXOR)
	RET
