// Package extrapolation is a module of its own that builds on omd, as yours would.
// It defines a variant of optimistic mirror descent, and a lemma about it.
package extrapolation

import (
	"github.com/omd/omd/core"
	"github.com/omd/omd/verify"
)

// Algorithm predicts 2uᵗ − uᵗ⁻¹, where the paper's predicts uᵗ.
var Algorithm = core.Algorithm{
	Name: "extrapolation",
	Prediction: func(seat core.Seat) core.Predictor {
		before := make([]float64, seat.Set.Dim)
		return func(guess, u []float64) {
			for i := range u {
				guess[i], before[i] = 2*u[i]-before[i], u[i]
			}
		}
	},
}

// Lemma bounds the step to the played strategy. Its constant is wrong on purpose:
// the prediction can be three times as long as a utility.
var Lemma = verify.Claim{
	ID: "short-lead", Statement: "‖xᵗ − x̂ᵗ⁻¹‖ ≤ kη",
	Needs:     verify.Secondary | verify.SelfPlay,
	Constants: []verify.Constant{{Name: "k", Value: 2.5}},
	Check:     func(s *verify.Step) { s.Assert(s.X.Lead(), s.Constant("k").Mul(s.X.Eta())) },
}
