package lp_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/lp"
	"github.com/omd/omd/lp/internal/glpk/glpktest"
)

var embedded = lp.Options{Solver: lp.Embedded}

// eachSolver runs a subtest with each solver.
func eachSolver(t *testing.T, test func(*testing.T, lp.Options)) {
	t.Run("embedded", func(t *testing.T) { test(t, embedded) })
	t.Run("glpk", func(t *testing.T) {
		glpktest.Need(t)
		test(t, lp.Options{Solver: lp.GLPK})
	})
}

// must unwraps a result. The panic that an error causes fails the test.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func rat(s string) *big.Rat { return must(game.ParseNumber(s)).Rat() }

func open(t testing.TB, spec string) *game.Game { return must(catalog.Open(t.Context(), spec)) }

func wantExactly(t testing.TB, what string, got *big.Rat, want string) {
	t.Helper()
	if got == nil || got.Cmp(rat(want)) != 0 {
		t.Errorf("%s is %v, want %s", what, got, want)
	}
}

// wantWithin checks that an optimum's interval is proven, holds the truth, and
// is no wider than width.
func wantWithin(t testing.TB, what string, got lp.Optimum, truth *big.Rat, width float64) {
	t.Helper()
	if !got.Proven || got.Upper-got.Lower > width ||
		truth.Cmp(new(big.Rat).SetFloat64(got.Lower)) < 0 || truth.Cmp(new(big.Rat).SetFloat64(got.Upper)) > 0 {
		t.Errorf("%s is in [%v, %v] (proven: %v), want %s within %g", what, got.Lower, got.Upper, got.Proven, truth.FloatString(20), width)
	}
}

// badlyScaled returns a game of small integers, a third of them times 10⁹.
func badlyScaled(seed uint64, n, m int) *game.Game {
	r := rand.New(rand.NewPCG(seed, 0))
	payoff := func() float64 { return float64(r.IntN(19)-9) * [...]float64{1, 1, 1e9}[r.IntN(3)] }
	return must(game.FromFunc(n, m, func(int, int) (float64, float64) { return payoff(), payoff() }))
}

func numbers(values []*big.Rat) []game.Number {
	out := make([]game.Number, len(values))
	for i, r := range values {
		out[i] = game.Exact(r)
	}
	return out
}

// exactJoint returns a solution's distribution without rounding.
func exactJoint(s *lp.Solution) [][]game.Number {
	joint := make([][]game.Number, s.Dims[0])
	for i := range joint {
		joint[i] = make([]game.Number, s.Dims[1])
	}
	for _, m := range s.Support {
		joint[m.Row][m.Col] = game.Exact(m.Probability)
	}
	return joint
}

// problems lists the strength and both ends of welfare, under both concepts.
func problems() (all []lp.Problem) {
	for _, concept := range []lp.Concept{lp.CCE, lp.CE} {
		for _, goal := range []lp.Goal{lp.Strongest, lp.MinWelfare, lp.MaxWelfare} {
			all = append(all, lp.Problem{Concept: concept, Goal: goal})
		}
	}
	return all
}
