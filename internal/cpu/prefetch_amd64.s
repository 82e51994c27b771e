//go:build !purego

#include "textflag.h"

// func Prefetch(b []byte)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), AX
	MOVQ b_len+8(FP), BX
	ADDQ AX, BX

	// The last byte goes first and by itself. A slice of up to 64 bytes then takes one turn of
	// the loop whether or not it straddles two cache lines, so the branch is predictable.
	PREFETCHT0 -1(BX)

line:
	PREFETCHT0 (AX)
	ADDQ $64, AX
	CMPQ AX, BX
	JB   line
	RET
