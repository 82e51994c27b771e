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
