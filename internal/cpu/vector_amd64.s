//go:build !purego

#include "textflag.h"

// In every kernel n is a positive multiple of 128.

// SPLAT fills a vector with copies of a 32-bit constant.
#define SPLAT(constant, x, y) \
	MOVL         $constant, AX; \
	VMOVD        AX, x;         \
	VPBROADCASTD x, y

// SUM adds up the four 64-bit lanes of Y0, into AX.
#define SUM \
	VEXTRACTI128 $1, Y0, X1; \
	VPADDQ       X1, X0, X0; \
	VPSRLDQ      $8, X0, X1; \
	VPADDQ       X1, X0, X0; \
	VMOVQ        X0, AX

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

// A shuffle that gives each three bytes a 32-bit lane. The low half of the vector is loaded from
// bytes 0 to 15 and the high half from 8 to 23, so that nothing past the 24 is read.
DATA spread<>+0(SB)/8, $0x8005040380020100
DATA spread<>+8(SB)/8, $0x800b0a0980080706
DATA spread<>+16(SB)/8, $0x8009080780060504
DATA spread<>+24(SB)/8, $0x800f0e0d800c0b0a
GLOBL spread<>(SB), RODATA|NOPTR, $32

// FOLD leaves in the low bytes of X0 the greater of them and of the next so many.
#define FOLD(bytes) \
	VPSRLDQ $bytes, X0, X1; \
	VPMAXUB X1, X0, X0

// func maxUnpack6AVX2(values, packed *byte, n int) byte
TEXT ·maxUnpack6AVX2(SB), NOSPLIT, $0-25
	MOVQ    values+0(FP), DI
	MOVQ    packed+8(FP), SI
	MOVQ    n+16(FP), CX
	VMOVDQU spread<>(SB), Y3
	SPLAT(0x00000fff, X4, Y4)
	SPLAT(0x0fff0000, X5, Y5)
	SPLAT(0x003f003f, X6, Y6)
	SPLAT(0x3f003f00, X7, Y7)
	VPXOR   Y0, Y0, Y0

loop:
	VMOVDQU     (SI), X1
	VINSERTI128 $1, 8(SI), Y1, Y1
	VPSHUFB     Y3, Y1, Y1

	// Split 24 bits into two twelves, and each of those into two sixes.
	VPSLLD $4, Y1, Y2
	VPAND  Y4, Y1, Y1
	VPAND  Y5, Y2, Y2
	VPOR   Y2, Y1, Y1
	VPSLLD $2, Y1, Y2
	VPAND  Y6, Y1, Y1
	VPAND  Y7, Y2, Y2
	VPOR   Y2, Y1, Y1

	VPMAXUB Y1, Y0, Y0
	VPMAXUB (DI), Y1, Y1
	VMOVDQU Y1, (DI)
	ADDQ    $24, SI
	ADDQ    $32, DI
	SUBQ    $32, CX
	JNZ     loop

	VEXTRACTI128 $1, Y0, X1
	VPMAXUB      X1, X0, X0
	FOLD(8)
	FOLD(4)
	FOLD(2)
	FOLD(1)
	VMOVD        X0, AX
	MOVB         AX, ret+24(FP)
	VZEROUPPER
	RET

// A shuffle that drops the fourth byte of each lane.
DATA gather<>+0(SB)/8, $0x0908060504020100
DATA gather<>+8(SB)/8, $0x808080800e0d0c0a
GLOBL gather<>(SB), RODATA|NOPTR, $16

// func pack6AVX2(packed, values *byte, n int)
TEXT ·pack6AVX2(SB), NOSPLIT, $0-24
	MOVQ           packed+0(FP), DI
	MOVQ           values+8(FP), SI
	MOVQ           n+16(FP), CX
	VBROADCASTI128 gather<>(SB), Y2
	SPLAT(0x40014001, X3, Y3)
	SPLAT(0x10000001, X4, Y4)

loop:
	VMOVDQU      (SI), Y0
	VPMADDUBSW   Y3, Y0, Y0    // a + b<<6, for each two bytes
	VPMADDWD     Y4, Y0, Y0    // a + b<<12, for each two of those
	VPSHUFB      Y2, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VMOVDQU      X0, (DI)      // The last four bytes are overwritten next.
	VMOVQ        X1, 12(DI)
	VPEXTRD      $2, X1, 20(DI)
	ADDQ         $32, SI
	ADDQ         $24, DI
	SUBQ         $32, CX
	JNZ          loop
	VZEROUPPER
	RET
