// Package lanczos finds the largest eigenvalue of a positive semidefinite
// matrix, in far fewer products than a power iteration needs.
package lanczos

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Operator writes scale·Mv to dst.
type Operator func(dst, v []float64, scale float64)

// maxSteps ends the search where the top of the spectrum is so crowded
// that the estimate gains little from more steps.
const maxSteps = 400

// Top estimates the largest eigenvalue of scale·M from below. It converges
// without reorthogonalizing. If the context ends, it returns what it has so far.
func Top(ctx context.Context, multiply Operator, dim int, scale float64) float64 {
	memory := make([]float64, 3*dim)
	last, v, next := memory[:dim], memory[dim:2*dim], memory[2*dim:]
	// A fixed start with no pattern for a game's structure to be orthogonal to.
	var source rand.PCG
	for i := range v {
		v[i] = float64(source.Uint64()>>11)*0x1p-53 - 0.4
	}
	floats.Scale(1/math.Sqrt(floats.Dot(v, v)), v)

	diagonal, beside := make([]float64, 0, 16), make([]float64, 0, 16)
	top, size, beta, check := 0.0, 0.0, 0.0, min(dim+1, 16)
	for k := 1; ; k++ {
		multiply(next, v, scale)
		alpha := floats.Dot(next, v)
		for i := range next {
			next[i] -= alpha*v[i] + beta*last[i]
		}
		beta, size = math.Sqrt(floats.Dot(next, next)), max(size, alpha)
		diagonal, beside = append(diagonal, alpha), append(beside, beta)
		if exhausted := beta <= 1e-10*size || k == maxSteps || ctx.Err() != nil; exhausted || k == check {
			before := top
			if top = topOfTridiagonal(diagonal, beside); exhausted || top-before <= 1e-13*top {
				return top
			}
			check += max(3, k/16)
		}
		floats.Scale(1/beta, next)
		last, v, next = v, next, last
	}
}

// topOfTridiagonal descends on the largest root of the characteristic
// polynomial p by Laguerre's method. Finding every eigenvalue with LAPACK would
// cost a small game as much as its whole run.
func topOfTridiagonal(diagonal, beside []float64) float64 {
	n, x := float64(len(diagonal)), 0.0
	for k, a := range diagonal {
		x = max(x, a+beside[max(k-1, 0)]+beside[k]) // Gershgorin
	}
	for {
		// p is the product of the pivots d of xI − T, so its logarithm's
		// derivatives are sums over them. r is d′/d and s is d″/d.
		var slope, bend, q, r, s float64
		for k, a := range diagonal {
			d := x - a - q
			if d <= 0 {
				return x
			}
			inverse := 1 / d
			r, s = (1+q*r)*inverse, q*(s-2*r*r)*inverse
			slope, bend, q = slope+r, bend+r*r-s, beside[k]*beside[k]*inverse
		}
		step := n / (slope + math.Sqrt(max(0, (n-1)*(n*bend-slope*slope))))
		if !(step > 0x1p-52*x) {
			return x
		}
		x -= step
	}
}
