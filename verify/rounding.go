package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/omd/omd/core/game"
)

// This file is the error model that docs/claims.md describes. Every tolerance
// comes from these bounds, through the arithmetic of Quantity.

// InputError bounds how far player p's iterates at step t, as given, are from
// those that the learner held, in the norm of its regularizer. It must not
// decrease with t. For a secondary sequence that the verifier rebuilds, give
// only what the error of x⁰ can become, if that is more than the error of x.
type InputError func(p game.Player, t int64) (played, secondary float64)

const (
	// stepRoundings is the allowance, in ulps, for the few operations that a
	// step spends on each coordinate beside its long sums.
	stepRoundings = 4
	// underflow is the probability below which a logarithm is not trusted.
	underflow = 1e-280
	// logRange is the most by which such a logarithm exceeds log 2.
	logRange = 1100
)

// errorBounds holds one player's absolute errors at a step, in the user's units.
type errorBounds struct {
	utility   float64 // of uᵗ, in the dual norm
	move      float64 // of a distance between played iterates
	secondary float64 // of a distance that involves x̂
	gap       float64
	// The regret at T is off by up to T·(regret + T·regretGrowth).
	regret, regretGrowth float64
	relative             float64 // of a sum of terms that are not negative

	// Of the residuals of OMD's definition: at worst, and as rounding usually goes.
	residualErrors
	usual residualErrors
}

type residualErrors struct{ infeasible, optimality, prox float64 }

// stepErrors holds the errors of the learner's own arithmetic in one step.
type stepErrors struct {
	primal float64 // distance of an iterate from the exact prox step
	dual   float64 // the same for its mirror, ∇R
	growth float64 // what dual gains with each step, as logits grow
	mirror float64 // bounds the dual norm of a mirror
	mass   float64 // the largest ℓ₁ norm of a strategy
	ones   float64 // the dual norm of (1, …, 1)
	// usual is the share of primal that is left if errors add up at random.
	usual float64
}

func (p *player) stepErrors(precision float64) (e stepErrors) {
	terms, push := longestSum(p.Set.Space), p.Eta*p.utilities.absolute
	scratch := make([]float64, p.Set.Dim)
	for i := range scratch {
		scratch[i] = 1
	}
	e.ones = p.norm.Dual(scratch)
	e.mass = p.Set.BestValue(scratch, scratch)
	unit := stepRoundings * precision
	if !p.smooth() {
		// A softmax has a small relative error in each coordinate.
		p.Regularizer.Mirror(scratch, p.Set.Uniform())
		e.mirror = p.norm.Dual(scratch) + e.mass*e.mass
		e.primal = unit * (terms + 4) * p.radius * (1 + push)
		e.dual = unit * ((terms+e.mass+logRange)*e.mirror + (terms+e.mass)*push)
		e.growth, e.usual = unit*2*push*e.mass, 1/math.Sqrt(terms+4)
		return e
	}
	// The error of a projection's sums reaches every coordinate. Uneven weights
	// magnify it.
	p.Regularizer.Mirror(scratch, p.Set.FirstActions())
	e.mirror = p.norm.Dual(scratch) + p.radius
	spread := 1.0
	if w := p.norm.Weights; w != nil && !p.norm.L1 {
		spread = math.Sqrt(slices.Max(w) / slices.Min(w))
	}
	e.primal = unit * terms * math.Sqrt(float64(p.Set.Dim)) * spread * (e.mirror + push)
	e.dual, e.usual = p.smoothness*e.primal, 1/math.Sqrt(terms*float64(p.Set.Dim))
	return e
}

// longestSum returns the most additions that a number goes through on its way
// up a strategy space: over each infoset's actions, and each sequence's infosets.
func longestSum(s *game.Space) float64 {
	if s.IsSimplex() {
		return float64(s.Dim)
	}
	deepest, children := make([]int, s.Dim), make([]int, s.Dim)
	for _, h := range slices.Backward(s.Infosets) {
		for i := h.First; i < h.End; i++ {
			deepest[h.Parent] = max(deepest[h.Parent], deepest[i]+children[i]+h.End-h.First)
		}
		children[h.Parent]++
	}
	return float64(1 + deepest[0] + children[0])
}

func (v *Verifier) precision() float64 {
	if v.exact {
		return exactPrecision
	}
	return cmp.Or(v.options.Precision, ulp)
}

// inputErrors returns the errors of a player's iterates as given, and of the
// utility that the verifier computes from the opponent's.
func (v *Verifier) inputErrors(p *player, t int64) (played, secondary, utility float64) {
	utility = float64(p.utilities.terms) * v.precision() * p.utilities.absolute
	if given := v.options.InputError; given != nil {
		played, secondary = given(p.Player, t)
		if v.game != nil {
			opposite, _ := given(p.Player.Other(), t)
			utility += v.operatorNorm(p).hi * opposite
		}
	}
	return played, secondary, utility
}

// drift returns the error of x̂ at step t, which grows if it is rebuilt.
func (p *player) drift(t int64, primal, played, secondary, utility float64) float64 {
	if !p.rebuilt {
		return secondary
	}
	return max(played, secondary) + float64(t)*(2*primal+p.Eta*utility)
}

func (v *Verifier) seatOf(p *player) int { return min(int(p.Player), len(v.players)-1) }

func (v *Verifier) errorsAt(seat int, t int64) (e errorBounds) {
	p, own := &v.players[seat], &v.stepErrors[seat]
	played, secondary, utility := v.inputErrors(p, t)
	given, size := max(played, p.drift(t, own.primal, played, secondary, utility)), p.utilities.absolute
	step := own.primal + p.Eta*utility

	e.utility = utility
	// A move is bounded by way of three prox steps.
	e.move, e.secondary = 3*step+2*played, 3*step+2*given
	e.gap = p.diameter*utility + size*(own.primal+played)
	e.relative = float64(window+p.Set.Dim) * ulp
	summing := e.relative
	if v.exact {
		e.relative, summing = ulp, 0
	}
	// An inexact step is an exact one for a utility that is off by dual/η.
	e.regret = e.gap + 2*p.diameter*own.dual/p.Eta + summing*p.radius*size
	e.regretGrowth = p.diameter * own.growth / p.Eta

	e.residualErrors = p.residualErrors(own, t, played, secondary, utility)
	if e.usual = e.residualErrors; v.precision() == ulp {
		usual := *own
		usual.primal, usual.dual = own.usual*own.primal, own.usual*own.dual
		if !p.smooth() {
			usual.dual = stepRoundings * ulp * (own.mirror + p.Eta*size)
		}
		e.usual = p.residualErrors(&usual, t, played, secondary, utility)
	}
	return e
}

func (p *player) residualErrors(own *stepErrors, t int64, played, secondary, utility float64) (e residualErrors) {
	secondary = p.drift(t, own.primal, played, secondary, utility)
	given, push := max(played, secondary), p.Eta*p.utilities.absolute
	e.infeasible = own.ones * (own.primal + given)
	e.optimality = p.diameter * (p.Eta*utility + 2*own.dual)
	if p.smooth() {
		e.optimality += 2*p.diameter*p.smoothness*given + (push+2*own.mirror)*(own.primal+given)
		return e
	}
	// A step multiplies a small probability, and its error, by up to gain. On a tree
	// the weight M² outweighs both the depth and the number of terms in a value.
	gain := min(2*own.mass*math.Exp(2*push), 1/underflow)
	carried := gain * secondary
	if p.rebuilt {
		carried = secondary // its error is one of logits, which a step does not magnify
	}
	e.prox = 2*(own.primal+p.Eta*utility) + given + carried + gain*float64(p.Set.Dim)*underflow
	return e
}

// reachError bounds the error of Ω_R measured from the given x̂⁰.
func (v *Verifier) reachError(p *player, start []float64) float64 {
	own := &v.stepErrors[v.seatOf(p)]
	played, secondary, _ := v.inputErrors(p, 0)
	err, given := p.diameter*own.dual, max(played, secondary)
	switch {
	case v.exact:
		return float64(p.Set.Dim) * ulp * p.radius * p.radius
	case given == 0:
		return err
	case p.smooth():
		return err + p.diameter*p.smoothness*given
	}
	return err + p.diameter*own.mirror*given/max(slices.Min(start)-given, 0)
}

// averageError bounds the error of an average payoff or regret of the iterates
// as given, whatever learner made them, if each term has an extra relative error.
func (v *Verifier) averageError(extra float64) (err float64) {
	for seat := range v.players {
		p, e := &v.players[seat], &v.judge.errs[seat]
		err = max(err, 2*p.radius*((e.relative+extra)*p.utilities.absolute+e.utility))
	}
	return err
}

// infeasibility bounds how far xᵗ ⊗ yᵗ is from a distribution.
func (v *Verifier) infeasibility() float64 {
	return v.judge.errs[game.X].infeasible + v.judge.errs[game.Y].infeasible
}
