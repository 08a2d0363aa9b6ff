//go:build !amd64 || purego

package kernel

var (
	available  = []ISA{Portable}
	routinesOf = [...]routines{Portable: portable}
)
