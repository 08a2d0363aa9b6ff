package kernel

import "slices"

// Simplex projects onto the probability simplex.
type Simplex struct{ v []float64 }

// NewSimplex returns a projector for vectors of length n.
func (ISA) NewSimplex(n int) *Simplex { return &Simplex{make([]float64, n)} }

// Project writes to dst the distribution nearest to centre + eta·u.
func (s *Simplex) Project(dst, centre, u []float64, eta float64) {
	for i := range s.v {
		s.v[i] = centre[i] + eta*u[i]
	}
	top, threshold := slices.Max(s.v), -1.0
	for size := len(s.v) + 1; ; {
		count, total := 0, 0.0
		for _, v := range s.v {
			if v-top > threshold {
				count, total = count+1, total+(v-top)
			}
		}
		if count >= size {
			break
		}
		size, threshold = count, (total-1)/float64(count)
	}
	for i, v := range s.v {
		dst[i] = max(v-top-threshold, 0)
	}
}
