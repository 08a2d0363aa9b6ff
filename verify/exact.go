package verify

import (
	"math"

	"github.com/omd/omd/core"
)

// Measurement is one player's step t of a run that was played and measured in
// higher precision, with each number then rounded once, in the user's units.
// The fields are those of [Side].
type Measurement struct {
	Move, Lead, Lag, SecondaryMove, Gap                     float64
	Regret, Sigma, PathLength, SquaredPathLength, Variation float64
	// UtilityNorm is the largest ‖u‖* from step 0 to t. Only trees need it.
	UtilityNorm float64
}

// ExactVerifier judges claims on Measurements. It runs the same checks as a
// Verifier, with tolerances of a few units in the last place of each side.
type ExactVerifier struct {
	v        *Verifier
	worstGap [2]float64
}

// NewExact returns a verifier for a run from the set-up's starts. The claims
// that audit iterates and not measurements, update and cce-regret, are
// inapplicable. Nil claims are the paper's.
func NewExact(setup core.Setup, claims []Claim) (*ExactVerifier, error) {
	v, err := New(setup, Options{Claims: claims})
	if err != nil {
		return nil, err
	}
	v.exact = true
	for i := range v.tallies {
		if v.tallies[i].claim.audits != 0 {
			v.tallies[i].inapplicable = "it is about iterates, and only measurements were given"
		}
	}
	for p := range v.players {
		player := &v.players[p]
		player.hasSecondary = true
		player.reach = within(player.Regularizer.Range(player.Start), v.reachError(player, player.Start))
	}
	v.assign()
	return &ExactVerifier{v: v}, nil
}

// Add takes in the next step, from step 1, by player.
func (e *ExactVerifier) Add(step [2]Measurement) {
	e.v.reserve(1)
	var rows [2][]row
	for p, m := range step {
		e.worstGap[p] = math.Max(e.worstGap[p], m.Gap)
		rows[p] = e.v.sheets[p].extend(1)
		rows[p][0] = row{
			colMove: square(m.Move), colLead: square(m.Lead), colLag: square(m.Lag), colSecondaryMove: square(m.SecondaryMove),
			colGap: m.Gap, colRegret: m.Regret, colSigma: m.Sigma, colPath: m.PathLength, colSquaredPath: m.SquaredPathLength,
			colVariation: m.Variation, colTopUtility: square(m.UtilityNorm), colWorstGap: e.worstGap[p],
		}
	}
	e.v.enter(rows)
}

// Verdicts judges the steps added so far.
func (e *ExactVerifier) Verdicts() Verdicts { return e.v.Verdicts() }
