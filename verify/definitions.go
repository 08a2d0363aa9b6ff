package verify

import "math"

// The claims in this file are true by definition. They test the learner against
// the definition of OMD, and the measurements against each other.

var update = Claim{
	ID:        "update",
	Statement: "xᵗ and x̂ᵗ are feasible and meet the optimality conditions of their argmax, from x⁰ = x̂⁰",
	Needs:     OMD, Kind: Equation, audits: auditUpdate,
	Check: func(s *Step) {
		x, zero := s.X, Const(0)
		// A residual is lost in rounding once its tolerance rivals a whole step.
		stride := x.player.Eta * s.verifier.payoffSize
		s.Scale(Const(1))
		s.Part("feasibility")
		s.Assert(x.residual(colInfeasible, x.err.infeasible), zero)
		if s.first == 1 {
			s.Scale(x.Radius())
			s.Part("x⁰ = x̂⁰")
			s.Assert(within(x.player.startOffset, x.err.secondary), zero)
		}
		if x.hi[colProxResidual] != 0 {
			s.Scale(Const(min(stride, x.player.radius)))
			s.Part("distance from the prox step")
			s.assertRounding(x.residual(colProxResidual, x.err.prox), x.err.usual.prox)
		}
		s.Scale(Const(stride * x.player.radius))
		usual := x.err.usual.optimality + stepRoundings*ulp*x.player.diameter*x.player.largestLogit
		s.Part("optimality of xᵗ")
		s.assertRounding(x.residual(colPlayedResidual, x.err.optimality), usual)
		s.Part("optimality of x̂ᵗ")
		s.assertRounding(x.residual(colSecondaryResidual, x.err.optimality), usual)
	},
}

// residual reads a column that should be zero. A NaN is as wrong as can be.
func (p *Side) residual(c column, err float64) Quantity {
	worst := max(p.hi[c], 0)
	if math.IsNaN(worst) || math.IsNaN(p.hi[colSigma]) && p.step.first < p.step.last {
		worst = math.Inf(1)
	}
	return Quantity{0, worst, err}
}

var cceRegret = Claim{
	ID:        "cce-regret",
	Statement: "CCE gap of μ̄ = max(Reg_X, Reg_Y)/T",
	Needs:     SelfPlay, Kind: Equation, InPayoffs: true, Symmetric: true, Final: true, audits: auditJoint,
	Check: func(s *Step) {
		v := s.verifier
		// μ̄ is summed plainly, and a matrix game's marginals are read from it.
		relative := float64(s.last) * ulp
		if !v.game.IsTree() {
			relative += v.infeasibility()
		}
		gap, err := within(v.joint.gap(s.last), v.averageError(relative)).Mul(s.per), v.averageError(0)
		s.Scale(Const(v.payoffSize).Mul(s.per))
		s.Part("the regret measured from the iterates")
		regret := max(s.X.hi[colRegret], s.Y.hi[colRegret]) / float64(s.last)
		s.AssertEqual(gap, within(regret, err).Mul(s.per))
		if r := v.reported; r != nil && r.Steps == s.last {
			s.Part("the regret that the run reports")
			s.AssertEqual(gap, within(max(r.Regret[0], r.Regret[1])/float64(r.Steps), err).Mul(s.per))
			s.Part("the CCE gap that the run reports")
			s.AssertEqual(gap, within(r.CCEGap, err).Mul(s.per))
		}
	},
}

var pathLength = Claim{
	ID:         "path-length",
	Statement:  "Σ‖Δxᵗ‖² ≤ 2Σ_X",
	Hypotheses: "x⁰ = x̂⁰",
	Constants:  []Constant{{Name: "factor", Value: 2, About: "the 2 in 2Σ_X"}},
	Needs:      Secondary,
	Check: func(s *Step) {
		x := s.X
		if s.Assume("x⁰ = x̂⁰", Const(x.player.startOffset), Const(x.err.secondary)) {
			s.Scale(x.Radius().Square())
			s.Assert(x.SquaredPathLength(), s.Constant("factor").Mul(x.Sigma()))
		}
	},
}
