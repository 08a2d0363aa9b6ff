package precise

import (
	"math"
	"math/big"
)

// Measurement is one player's step t, in the user's units, with each number
// rounded to float64 only at the end.
type Measurement struct {
	// These are the methods of verify.Side of the same names.
	Move, Lead, Lag, SecondaryMove, Gap                     float64
	Regret, Sigma, PathLength, SquaredPathLength, Variation float64
	// UtilityNorm is the largest ‖u‖* from step 0 to t. A matrix game needs none.
	UtilityNorm float64
	// The residuals of OMD's definition, which are zero for a step that is exact.
	Infeasibility, PlayedResidual, SecondaryResidual float64
}

// sums holds a player's totals over t = 1..T.
type sums struct {
	utilities                                   vector
	earned, sigma, path, squaredPath, variation *big.Float
	topUtility                                  float64 // squared
}

func (a *arithmetic) newSums(n int) sums {
	v := a.vector(5)
	return sums{a.vector(n), &v[0], &v[1], &v[2], &v[3], &v[4], 0}
}

// Measure adds the latest step to the totals, and returns it by seat. With audit
// it also measures the residuals.
func (r *Run) Measure(audit bool) (step [2]Measurement) {
	for i := range r.players {
		p, m := &r.players[i], &step[i]
		distance := func(v, w vector, total *big.Float) float64 {
			squared := r.squaredDistance(v, w)
			if total != nil {
				r.add(total, squared)
			}
			return math.Sqrt(rounded(squared))
		}
		m.Move, m.SecondaryMove = distance(p.played, p.lastPlayed, p.squaredPath), distance(p.secondary, p.lastSecondary, nil)
		m.Lead, m.Lag = distance(p.played, p.lastSecondary, p.sigma), distance(p.played, p.secondary, p.sigma)
		r.add(p.variation, r.squaredDistance(p.utility, p.lastUtility))
		r.add(p.path, r.term.SetFloat64(m.Move)) // no term is negative, so the sum is as good as they are

		for j := range p.utility {
			r.add(&p.utilities[j], &p.utility[j])
		}
		earned := r.dot(p.played, p.utility)
		r.add(p.earned, earned)
		m.Gap, m.Regret = r.minus(p.utility.largest(), earned), r.minus(p.utilities.largest(), p.earned)
		m.Sigma, m.PathLength, m.SquaredPathLength = rounded(p.sigma), rounded(p.path), rounded(p.squaredPath)
		m.Variation, m.UtilityNorm = rounded(p.variation), math.Sqrt(p.topUtility)
		if audit {
			m.Infeasibility = max(r.infeasibility(p.played), r.infeasibility(p.secondary))
			m.PlayedResidual, m.SecondaryResidual = r.residual(p, p.played, p.lastUtility), r.residual(p, p.secondary, p.utility)
		}
	}
	return step
}

func (a *arithmetic) infeasibility(x vector) (worst float64) {
	a.total.SetInt64(-1)
	for i := range x {
		a.add(&a.total, &x[i])
		worst = max(worst, -rounded(&x[i]))
	}
	return max(worst, math.Abs(rounded(&a.total)))
}

// residual returns the largest ⟨z − x, x̂ᵗ⁻¹ + ηu − x⟩ over strategies z.
func (r *Run) residual(p *player, x, u vector) float64 {
	slope := p.scratch
	r.shift(slope, p.lastSecondary, u, p.eta)
	for i := range slope {
		slope[i].Set(r.tmp.Sub(&slope[i], &x[i]))
	}
	return r.minus(slope.largest(), r.dot(x, slope))
}
