package kernel

import "math"

// combination is dst = base + Σ weights[j]·(row j of table) over j in support,
// which is not empty. Each entry is summed in the support's order, so cutting
// the entries or the support into pieces does not change a bit.
type combination struct {
	dst, base, table, weights []float64
	support                   []int32
	stride                    int
}

// Rows longer than streamLength are read streamRows at a time, from end to end,
// which is the pattern that the CPU prefetches.
const (
	streamLength = 256
	streamRows   = 8
)

// run computes entries lo to hi of c, with part as working memory.
func (c *combination) run(r *routines, lo, hi int, part *combination) {
	*part = combination{c.dst[lo:hi], c.base[lo:hi], c.table[lo:], c.weights, nil, c.stride}
	rows := len(c.support)
	if hi-lo > streamLength {
		rows = streamRows
	}
	for rest := c.support; len(rest) > 0; rest = rest[len(part.support):] {
		part.support = rest[:min(rows, len(rest))]
		r.combine(part)
		part.base = part.dst
	}
}

// findSupport lists the weights that are not zero. So that the list is never
// empty, a vector of zeros has its first entry.
func (c *combination) findSupport() {
	support, size := c.support[:len(c.weights)], 0
	for j, w := range c.weights {
		support[size] = int32(j)
		if math.Float64bits(w)<<1 != 0 { // compiles without a branch
			size++
		}
	}
	if size == 0 {
		support[0], size = 0, 1
	}
	c.support = support[:size]
}
