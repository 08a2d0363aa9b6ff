package learners

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
	"github.com/omd/omd/internal/spec"
)

// The default and the limits of smooth entropy's d.
const (
	DefaultShift = 0.1
	MinShift     = 1e-12
	MaxShift     = 1
)

// ErrNeedsSimplex marks a learner that is not defined on trees.
var ErrNeedsSimplex = errors.New("smooth-entropy runs on matrix games only: on a tree, use omwu or weighted")

// SmoothEntropy returns OMD with the regularizer (1 + nd)·Σ(xᵢ + d)·log(xᵢ + d)
// on a simplex of n actions. It is (1 + nd)/d-smooth in the ℓ₁ norm. A run
// refuses a tree, and a d past the limits.
func SmoothEntropy(d float64) core.Algorithm {
	return core.Algorithm{
		Name: spec.Format("smooth-entropy", spec.Float("d", &d, "")),
		Regularizer: func(set core.StrategySet) (core.Regularizer, error) {
			if !set.IsSimplex() {
				return nil, ErrNeedsSimplex
			}
			return smoothEntropy{d, 1 + float64(set.Dim)*d, set.Dim}, checkShift(d)
		},
	}
}

func parseSmoothEntropy(text string) (core.Algorithm, error) {
	d := DefaultShift
	err := spec.Apply(text, spec.Float("d", &d, ""))
	return SmoothEntropy(d), cmp.Or(err, checkShift(d))
}

func checkShift(d float64) error { return within("smooth-entropy", "d", d, MinShift, MaxShift) }

type smoothEntropy struct {
	d, scale float64
	dim      int
}

func (smoothEntropy) Norm() core.Norm       { return core.Norm{L1: true} }
func (s smoothEntropy) Smoothness() float64 { return s.scale / s.d }

// Range is the divergence of the start's least likely action.
func (s smoothEntropy) Range(start []float64) float64 {
	rarest, total := floats.MinIdx(start), 0.0
	for i, c := range start {
		vertex := s.d
		if i == rarest {
			vertex++
		}
		total += vertex * math.Log(vertex/(c+s.d))
	}
	return s.scale * max(total, 0)
}

// Mirror is shifted to be 0 where x is.
func (s smoothEntropy) Mirror(dst, x []float64) {
	for i, v := range x {
		dst[i] = s.scale * math.Log1p(v/s.d)
	}
}

// NewProx solves xᵢ + d = max(d, c·exp(zᵢ/scale)), with z = centre + eta·u, for
// the c at which x sums to 1.
func (s smoothEntropy) NewProx() core.Prox {
	z := make([]float64, s.dim)
	return func(x, mirror, centre, u []float64, eta float64) {
		top := slices.Max(floats.AddScaledTo(z, centre, eta, u))
		for i := range z {
			z[i] -= top
			x[i] = exp(z[i] / s.scale)
		}
		// c is at most 1 + d. It only falls from there, and the support with it.
		c := 1 + s.d
		for size := len(x) + 1; ; {
			count, total := 0, 0.0
			for _, e := range x {
				if c*e > s.d {
					count, total = count+1, total+e
				}
			}
			if count >= size || count == 0 {
				break
			}
			size, c = count, (1+float64(count)*s.d)/total
		}
		for i, e := range x {
			x[i] = max(0, c*e-s.d)
		}
		if mirror != nil {
			shift := s.scale * math.Log(c/s.d)
			for i, v := range z {
				mirror[i] = max(0, v+shift)
			}
		}
	}
}
