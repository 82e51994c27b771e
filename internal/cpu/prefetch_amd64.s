//go:build !purego

#include "textflag.h"

// func Prefetch(p unsafe.Pointer, n int)
TEXT ·Prefetch(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ n+8(FP), BX
	ADDQ AX, BX

	// The last byte goes first and by itself. A run of up to 64 bytes then takes one turn of
	// the loop whether or not it straddles two cache lines, so the branch is predictable.
	PREFETCHT0 -1(BX)

line:
	PREFETCHT0 (AX)
	ADDQ $64, AX
	CMPQ AX, BX
	JB   line
	RET
