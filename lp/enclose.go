package lp

import (
	"context"
	"errors"
	"math/big"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/lp/internal/exact"
	"github.com/omd/omd/lp/internal/glpk"
	"github.com/omd/omd/lp/internal/linear"
	"github.com/omd/omd/lp/internal/sift"
)

// enclose proves an interval around GLPK's answer. Any multipliers give an upper
// bound, and any distribution that meets the constraints gives a lower one.
func (f *formulation) enclose(ctx context.Context, lib *glpk.Library) (*Solution, error) {
	var upper *big.Rat
	var basis linear.Basis
	values := make([]float64, len(f.of[game.X]))
	err := sift.With(ctx, lib, f.program, func(m *sift.Model) error {
		if err := m.Solve(); err != nil {
			return err
		}
		for k := range values {
			values[k] = m.Value(k)
		}
		upper, basis = f.program.UpperBound(m.Dual()), m.Basis()
		return nil
	})
	if errors.Is(err, glpk.ErrInfeasible) && f.Goal != Strongest {
		return nil, f.confirmInfeasible(ctx, lib)
	}
	if err != nil {
		return nil, err
	}
	joint := roundStrategy(game.Simplex(len(values)), values)
	gap := f.gap(joint)
	if f.Goal == Strongest {
		return f.solution(enclosed(gap.Neg(gap), upper, f.den, f.regret[game.X].cells, f.regret[game.Y].cells), joint), nil
	}
	// Rounding breaks the constraints that are tight; the vertex itself may not.
	if gap.Cmp(f.Epsilon.Rat()) > 0 {
		vertex, err := f.vertex(ctx, basis)
		if err != nil {
			return nil, err
		}
		if vertex.Den == nil || f.gap(vertex).Cmp(f.Epsilon.Rat()) > 0 {
			return f.solution(f.unprovenAt(joint, upper, gap), joint), nil
		}
		joint = vertex
	}
	return f.solution(enclosed(f.worth(joint), upper, f.costs.Den, f.costs.Num), joint), nil
}

func (f *formulation) unprovenAt(joint linear.Vector, upper, gap *big.Rat) Optimum {
	o := unproven(f.worth(joint), upper, gap.Sub(gap, f.Epsilon.Rat()))
	if f.Epsilon.Float() >= 0 { // some distribution is feasible
		o.Lower = toward(linear.Fraction(leastOf(f.costs.Num), f.costs.Den), -1)
	}
	return o
}

func (f *formulation) worth(joint linear.Vector) *big.Rat {
	return linear.Fraction(linear.Dot(joint.Num, f.costs.Num), joint.Den, f.costs.Den)
}

func (f *formulation) gap(joint linear.Vector) *big.Rat {
	if f.Concept == CE {
		return greater(f.swapGain(game.X, joint), f.swapGain(game.Y, joint))
	}
	return greater(f.fixedGain(game.X, joint), f.fixedGain(game.Y, joint))
}

// vertex returns the exact probabilities at a basis, or the zero Vector if they
// are not a distribution or the basis is too large.
func (f *formulation) vertex(ctx context.Context, basis linear.Basis) (linear.Vector, error) {
	if len(basis.Cols) > maxExactBasis {
		return linear.Vector{}, nil
	}
	limits := f.program.Limits()
	z, err := exact.New(f.program, basis).Values(ctx, limits.Num)
	if err != nil {
		return z, err
	}
	joint := linear.Vector{Num: z.Num[:len(f.costs.Num)]}
	joint.Den = sum(joint.Num)
	if leastOf(joint.Num).Sign() < 0 || joint.Den.Sign() == 0 {
		return linear.Vector{}, nil
	}
	return joint, nil
}

// confirmInfeasible turns GLPK's opinion into exact.ErrInfeasible if Epsilon is
// past a proven bound on the strength.
func (f *formulation) confirmInfeasible(ctx context.Context, lib *glpk.Library) error {
	strongest, err := f.formulate(ctx, Problem{Concept: f.Concept})
	if err != nil {
		return err
	}
	strongest.tighten()
	s, err := strongest.enclose(ctx, lib)
	switch {
	case err != nil:
		return err
	case new(big.Rat).SetFloat64(-s.Upper).Cmp(f.Epsilon.Rat()) > 0:
		return exact.ErrInfeasible
	}
	return glpk.ErrGaveUp
}
