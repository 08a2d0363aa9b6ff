package verify

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
)

// auditor measures how far a step is from OMD's definition. Where it can, it
// uses the optimality condition and no projection, so it shares no code with
// the learner that it judges.
type auditor struct {
	*player
	// exactInput says that small probabilities have a small relative error.
	exactInput             bool
	prox                   core.Prox // for a regularizer that is not smooth
	mirror, slope, scratch []float64
}

func newAuditor(p *player, exactInput bool) *auditor {
	n := p.Set.Dim
	memory := make([]float64, 3*n)
	return &auditor{player: p, exactInput: exactInput, mirror: memory[:n:n], slope: memory[n : 2*n : 2*n], scratch: memory[2*n:]}
}

// audit judges x and next as steps from centre along the utilities before and u.
func (a *auditor) audit(r *row, x, centre, next, before, u []float64) {
	r[colInfeasible] = max(a.Set.Infeasibility(x), a.Set.Infeasibility(next))
	if a.smooth() || a.exactInput && min(slices.Min(x), slices.Min(centre), slices.Min(next)) > underflow {
		if a.Regularizer.Mirror(a.mirror, centre); !a.smooth() {
			a.largestLogit = max(a.largestLogit, a.norm.Dual(a.mirror))
		}
		r[colPlayedResidual], r[colSecondaryResidual] = a.optimality(x, before), a.optimality(next, u)
		return
	}
	// Near the boundary the gradient cannot be read off the iterate, so take the
	// step again and compare probabilities.
	if a.prox == nil {
		a.prox = a.Regularizer.NewProx()
	}
	for i, v := range centre {
		a.scratch[i] = max(v, underflow)
	}
	a.Regularizer.Mirror(a.mirror, a.scratch)
	r[colProxResidual] = max(a.proxDistance(x, before), a.proxDistance(next, u))
}

// optimality returns the largest ⟨z − x, ηu − ∇R(x) + ∇R(centre)⟩ over
// strategies z, which is zero exactly when x is the prox step.
func (a *auditor) optimality(x, u []float64) float64 {
	slope, values := a.slope, a.scratch
	a.Regularizer.Mirror(slope, x)
	for i, v := range u {
		slope[i] = a.Eta*v - (slope[i] - a.mirror[i])
	}
	best := a.Set.BestValue(slope, values)
	if a.smooth() {
		return best - floats.Dot(x, slope)
	}
	// The same number summed by infoset, so that a large part of the slope that
	// is constant over the set does not magnify the rounding of x.
	if a.Set.IsSimplex() {
		values = slope
	}
	loss := 0.0
	for k := range a.Set.Infosets {
		h := &a.Set.Infosets[k]
		top := slices.Max(values[h.First:h.End])
		for i := h.First; i < h.End; i++ {
			loss += x[i] * (top - values[i])
		}
	}
	return loss
}

func (a *auditor) proxDistance(x, u []float64) float64 {
	a.prox(a.slope, nil, a.mirror, u, a.Eta)
	floats.Sub(a.slope, x)
	return a.norm.Of(a.slope)
}
