//go:build !purego

#include "textflag.h"
#include "vector_amd64.h"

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

// LARGEST puts the largest byte of Y0 in the low byte of AX.
#define LARGEST \
	VEXTRACTI128 $1, Y0, X1; \
	VPMAXUB      X1, X0, X0; \
	FOLD(8);                 \
	FOLD(4);                 \
	FOLD(2);                 \
	FOLD(1);                 \
	VMOVD        X0, AX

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

	LARGEST
	MOVB AX, ret+24(FP)
	VZEROUPPER
	RET

// A shuffle that gives each six bytes a 64-bit lane.
DATA sixToEight<>+0(SB)/8, $0x0000050403020100
DATA sixToEight<>+8(SB)/8, $0x00000b0a09080706
DATA sixToEight<>+16(SB)/8, $0x000011100f0e0d0c
DATA sixToEight<>+24(SB)/8, $0x0000171615141312
DATA sixToEight<>+32(SB)/8, $0x00001d1c1b1a1918
DATA sixToEight<>+40(SB)/8, $0x0000232221201f1e
DATA sixToEight<>+48(SB)/8, $0x0000292827262524
DATA sixToEight<>+56(SB)/8, $0x00002f2e2d2c2b2a
GLOBL sixToEight<>(SB), RODATA|NOPTR, $64

// func maxUnpack6AVX512(values, packed *byte, n int) byte
TEXT ·maxUnpack6AVX512(SB), NOSPLIT, $0-25
	MOVQ         values+0(FP), DI
	MOVQ         packed+8(FP), SI
	MOVQ         n+16(FP), CX
	VMOVDQU64    sixToEight<>(SB), Z3
	MOVQ         $0x2a241e18120c0600, AX // the bit at which each of a lane's numbers starts
	VPBROADCASTQ AX, Z4
	MOVL         $63, AX
	VPBROADCASTB AX, Z5
	MOVQ         $(1<<48-1), AX          // Only 48 bytes are read at a time.
	KMOVQ        AX, K1
	VPXOR        X0, X0, X0

loop:
	VMOVDQU8.Z     (SI), K1, Z1
	VPERMB         Z1, Z3, Z1
	VPMULTISHIFTQB Z1, Z4, Z1
	VPANDQ         Z5, Z1, Z1
	VPMAXUB        Z1, Z0, Z0
	VPMAXUB        (DI), Z1, Z1
	VMOVDQU64      Z1, (DI)
	ADDQ           $48, SI
	ADDQ           $64, DI
	SUBQ           $64, CX
	JNZ            loop

	VEXTRACTI64X4 $1, Z0, Y1
	VPMAXUB       Y1, Y0, Y0
	LARGEST
	MOVB          AX, ret+24(FP)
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

// TALLY counts the bytes of Y0 that equal those of a vector. A match is -1, so it subtracts.
#define TALLY(wanted, tally) \
	VPCMPEQB wanted, Y0, Y1; \
	VPSUBB   Y1, tally, tally

#define REPORT(tally, offset) \
	VPSADBW Y2, tally, Y0; \
	SUM;                   \
	MOVQ    AX, offset(DI)

// func countFourAVX2(counts *[4]int, values *byte, n, first int)
TEXT ·countFourAVX2(SB), NOSPLIT, $0-32
	MOVQ         counts+0(FP), DI
	MOVQ         values+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVQ         first+24(FP), AX
	VMOVD        AX, X4
	VPBROADCASTB X4, Y4
	SPLAT(0x01010101, X2, Y2)
	VPADDB       Y2, Y4, Y5
	VPADDB       Y2, Y5, Y6
	VPADDB       Y2, Y6, Y7
	VPXOR        Y8, Y8, Y8
	VPXOR        Y9, Y9, Y9
	VPXOR        Y10, Y10, Y10
	VPXOR        Y11, Y11, Y11

loop:
	VMOVDQU (SI), Y0
	TALLY(Y4, Y8)
	TALLY(Y5, Y9)
	TALLY(Y6, Y10)
	TALLY(Y7, Y11)
	ADDQ    $32, SI
	SUBQ    $32, CX
	JNZ     loop

	VPXOR Y2, Y2, Y2
	REPORT(Y8, 0)
	REPORT(Y9, 8)
	REPORT(Y10, 16)
	REPORT(Y11, 24)
	VZEROUPPER
	RET

// A shuffle that copies each of four bytes eight times.
DATA eightfold<>+0(SB)/8, $0x0000000000000000
DATA eightfold<>+8(SB)/8, $0x0101010101010101
DATA eightfold<>+16(SB)/8, $0x0202020202020202
DATA eightfold<>+24(SB)/8, $0x0303030303030303
GLOBL eightfold<>(SB), RODATA|NOPTR, $32

// EXPAND turns a mask of 32 bits into one of 32 bytes.
#define EXPAND(bits, x, y) \
	VMOVD        bits, x;  \
	VPBROADCASTD x, y;     \
	VPSHUFB      Y8, y, y; \
	VPAND        Y9, y, y; \
	VPCMPEQB     Y9, y, y

// This is skipWords of package hll, in vectors.
//
// func skipRunsAVX2(runs *byte, n, most int) (skipped, covered int, seconds uint64)
TEXT ·skipRunsAVX2(SB), NOSPLIT, $0-48
	MOVQ         runs+0(FP), SI
	VMOVDQU      eightfold<>(SB), Y8
	MOVQ         $0x8040201008040201, AX
	VMOVQ        AX, X9
	VPBROADCASTQ X9, Y9
	SPLAT(0xfcfcfcfc, X10, Y10)
	SPLAT(0x3f3f3f3f, X11, Y11)
	VPXOR        Y12, Y12, Y12
	XORL         DI, DI // skipped
	XORL         R8, R8 // covered
	XORL         R9, R9 // the last block's second bytes, and in bit 32 the next byte

loop:
	VMOVDQU   (SI)(DI*1), Y2
	VPCMPGTB  Y11, Y2, Y1 // Taken as signed, only 01xxxxxx is above 0x3f.
	VPMOVMSKB Y1, BX
	MOVQ      R9, DX
	SHRQ      $32, DX
	ORL       DX, BX
	XORL      DX, BX

	// Of bytes in a row that look like the start of a wide run, every other one is. The borrow
	// of a subtraction runs along each such row, and flips the pattern in those that start at
	// an even place.
	LEAL (BX)(BX*1), CX
	ORL  $0xaaaaaaaa, CX
	SUBL BX, CX
	XORL $0xaaaaaaaa, CX
	ANDL BX, CX          // wide
	LEAQ (DX)(CX*2), DX  // seconds
	EXPAND(CX, X3, Y3)
	EXPAND(DX, X4, Y4)

	VPCMPGTB Y2, Y12, Y1 // ranked
	VPANDN   Y1, Y4, Y1
	VPAND    Y10, Y1, Y1
	VPOR     Y3, Y1, Y1
	VPANDN   Y2, Y1, Y0  // the low bytes of lengths
	VPAND    Y11, Y3, Y3
	VPAND    Y2, Y3, Y3  // the high bytes
	VPSADBW  Y12, Y0, Y0
	VPSADBW  Y12, Y3, Y3
	VPSLLQ   $8, Y3, Y3
	VPADDQ   Y3, Y0, Y0
	SUM
	POPCNTL  CX, CX
	SUBQ     CX, AX
	LEAQ     32(R8)(AX*1), AX
	CMPQ     AX, most+16(FP)
	JGT      done

	MOVQ AX, R8
	MOVQ DX, R9
	ADDQ $32, DI
	CMPQ DI, n+8(FP)
	JB   loop

done:
	SHRQ $30, R9
	MOVQ DI, skipped+24(FP)
	MOVQ R8, covered+32(FP)
	MOVQ R9, seconds+40(FP)
	VZEROUPPER
	RET
