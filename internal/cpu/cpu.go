// Package cpu reaches the processor features that Go has no words for. It holds all of the
// project's assembly, each piece with a Go fallback that the purego build tag selects.
package cpu
