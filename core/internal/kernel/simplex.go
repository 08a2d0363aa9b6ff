package kernel

import (
	"math"
	"slices"
)

// projection finds out = max(centre + eta·u − τ, 0) with Σout = 1, without
// sorting. It starts from the support and the threshold τ of its last result,
// which seldom change much.
type projection struct {
	out, centre, u []float64
	shifted        []float64 // centre + eta·u − pivot
	eta            float64
	pivot          float64 // the last τ
	shift          float64 // τ − pivot
	share          float64 // 1 over the size of out's support
}

// The outcomes of keepSupport.
const (
	supportKept = iota
	supportChanged
	pivotFar
)

// maxExcess bounds |shift| times the support's size. The rounding of shift
// enters every entry of the support, so past this Σout would drift from 1.
const maxExcess = 4

// begin makes the distribution x the last result.
func (p *projection) begin(x []float64) {
	copy(p.out, x)
	size := 0
	for _, v := range x {
		if v > 0 {
			size++
		}
	}
	p.pivot, p.share = 0, 1/float64(size)
}

// project fills out, and reports whether its support may have changed.
func (p *projection) project(r *routines) bool {
	outcome := r.keepSupport(p)
	if outcome != supportKept {
		p.repair(r, outcome)
	}
	return outcome != supportKept
}

func (p *projection) repair(r *routines, outcome int) {
	if outcome == pivotFar {
		// A far pivot may have rounded the centre away, so start without it.
		p.pivot = 0
		for i := range p.shifted {
			p.shifted[i] = p.eta*p.u[i] + p.centre[i]
		}
	} else if r.findSupport(p); math.Abs(p.shift) <= maxExcess*p.share {
		p.pivot += p.shift
		return
	}
	top := slices.Max(p.shifted)
	for i := range p.shifted {
		p.shifted[i] -= top
	}
	p.shift = -1
	r.findSupport(p)
	p.pivot += top + p.shift
}

// Simplex projects any vectors onto the probability simplex.
type Simplex struct {
	routines *routines
	projection
}

// NewSimplex returns a projector for vectors of length n.
func (isa ISA) NewSimplex(n int) *Simplex {
	size := isa.padded(n)
	memory := newArena(4, 4*size)
	s := &Simplex{&routinesOf[isa], projection{
		out: memory.take(size), centre: memory.take(size), u: memory.take(size), shifted: memory.take(size),
	}}
	fill(s.centre[n:], excluded)
	s.begin([]float64{1})
	return s
}

// Project writes to dst the distribution nearest to centre + eta·u.
func (s *Simplex) Project(dst, centre, u []float64, eta float64) {
	copy(s.centre, centre)
	copy(s.u, u)
	s.eta = eta
	s.project(s.routines)
	copy(dst, s.out)
	if lost := s.pivot * s.share; math.IsNaN(lost) || math.IsInf(lost, 0) {
		// The input had no finite answer. Say so, and forget it.
		fill(dst, math.NaN())
		clear(s.out)
		s.begin([]float64{1})
	}
}
