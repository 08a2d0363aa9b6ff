// Package kernel holds the vector code of matrix games, and its portable twins.
package kernel

// ISA is an instruction set.
type ISA int

// The instruction sets.
const (
	Portable ISA = iota
	AVX2
	AVX512
)

// MaxLaneActions is the most actions that a player may have on the lanes path.
const MaxLaneActions = 12

func (isa ISA) String() string { return [...]string{"portable", "avx2", "avx512"}[isa] }

// Available lists what this build and CPU can run, best first.
func Available() []ISA { return []ISA{Portable} }

// Best returns the first of Available.
func Best() ISA { return Available()[0] }
