package verify

import (
	"math"
	"slices"

	"github.com/omd/omd/verify/internal/precise"
)

// exactPrecision stands for the spacing of numbers in the error model of an
// exact replay, whose iterates are in truth closer than that to OGD's.
const exactPrecision = 0x1p-150

// exactVerifier judges claims on precise measurements. It runs the same checks as a
// Verifier, with tolerances of a few units in the last place of each side.
type exactVerifier struct {
	v        *Verifier
	worstGap [2]float64
}

// sibling returns a verifier at step 0 for the same players, and other claims.
func (v *Verifier) sibling(claims []Claim, exact bool) *Verifier {
	w := &Verifier{game: v.game, setup: v.setup, options: v.options, players: slices.Clone(v.players), exact: exact}
	w.options.Claims = claims
	_ = w.prepare() // it accepted v's options
	return w
}

// exactFrom returns a verifier for an exact run of v's players from the starts.
func (v *Verifier) exactFrom(claims []Claim, starts [2][]float64) *exactVerifier {
	w := v.sibling(claims, true)
	for i := range w.tallies {
		if w.tallies[i].claim.audits != 0 {
			w.tallies[i].inapplicable = "it is about iterates, and only measurements were given"
		}
	}
	for p := range w.players {
		player := &w.players[p]
		player.hasSecondary, player.startOffset = true, 0
		player.reach = within(player.Regularizer.Range(starts[p]), w.reachError(player, starts[p]))
	}
	w.assign()
	return &exactVerifier{v: w}
}

// remeasuring returns a verifier for v's own iterates, measured precisely. It
// keeps v's allowance for the rounding that went into them.
func (v *Verifier) remeasuring(claims []Claim) *exactVerifier {
	w := v.sibling(claims, false)
	w.errorsGrow = v.errorsGrow
	w.assign()
	return &exactVerifier{v: w}
}

// Add takes in the next step, from step 1, by player.
func (e *exactVerifier) Add(step [2]precise.Measurement) {
	e.v.reserve(1)
	var rows [2][]row
	for p, m := range step[:len(e.v.players)] {
		e.worstGap[p] = math.Max(e.worstGap[p], m.Gap)
		rows[p] = e.v.sheets[p].extend(1)
		rows[p][0] = row{
			colMove: square(m.Move), colLead: square(m.Lead), colLag: square(m.Lag), colSecondaryMove: square(m.SecondaryMove),
			colGap: m.Gap, colRegret: m.Regret, colSigma: m.Sigma, colPath: m.PathLength, colSquaredPath: m.SquaredPathLength,
			colVariation: m.Variation, colTopUtility: square(m.UtilityNorm), colWorstGap: e.worstGap[p],
			colInfeasible: m.Infeasibility, colPlayedResidual: m.PlayedResidual, colSecondaryResidual: m.SecondaryResidual,
		}
	}
	e.v.enter(rows)
}

// Verdicts judges the steps added so far.
func (e *exactVerifier) Verdicts() Verdicts { return e.v.Verdicts() }
