package lp_test

import (
	"math/big"
	"testing"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/lp"
	"github.com/omd/omd/lp/internal/glpk/glpktest"
)

// forbidding adds actions, up to size, that cost whoever plays them a penalty.
// To the opponent, each is a copy of one of the game's own.
func forbidding(g *game.Game, size int, penalty float64) *game.Game {
	n, m := g.Dims()
	return must(game.FromFunc(size, size, func(i, j int) (a, b float64) {
		a, b = -penalty, -penalty
		if i < n {
			a = g.At(game.X, i, j%m)
		}
		if j < m {
			b = g.At(game.Y, i%n, j)
		}
		return a, b
	}))
}

func TestAPenaltyOrAnOffsetHidesNothingInALargeGame(t *testing.T) {
	glpktest.Need(t)
	small := must(game.FromFunc(12, 12, func(i, j int) (float64, float64) { return float64((i*i + 5*i*j + j) % 13), float64((3*i + i*j*j) % 11) }))
	for _, problem := range problems()[:3] {
		want := must(lp.Solve(t.Context(), small, problem, embedded)).Exact
		got := must(lp.Solve(t.Context(), forbidding(small, 50, 1e12), problem, lp.Options{Quick: true}))
		wantWithin(t, "with penalties, the optimum", got.Optimum, want, 1e-8)
	}
	offset := must(game.FromFunc(60, 60, func(i, j int) (float64, float64) {
		return small.At(game.X, i%12, j%12) + 1e14, small.At(game.Y, i%12, j%12) - 1e14
	}))
	want := must(lp.StrongestCCE(t.Context(), small, embedded)).Exact
	wantWithin(t, "with an offset, the strength", must(lp.StrongestCCE(t.Context(), offset, lp.Options{Quick: true})).Optimum, want, 1e-8)
}

func TestAWideIntervalIsNoProof(t *testing.T) {
	glpktest.Need(t)
	plain := open(t, "random-zero-sum:rows=50,cols=50")
	g := must(game.FromFunc(51, 51, func(i, j int) (a, b float64) {
		switch {
		case j == 50:
			return 1e12, -1e12
		case i == 50:
			return -1e12, 1e12
		}
		return plain.At(game.X, i, j), plain.At(game.Y, i, j)
	}))
	want := must(lp.Value(t.Context(), plain, lp.Options{})).Exact
	quick := must(lp.Value(t.Context(), g, lp.Options{Quick: true}))
	if quick.Proven {
		wantWithin(t, "the quick value", quick.Optimum, want, 1e-6)
	}
	wantWithin(t, "the value", must(lp.Value(t.Context(), g, lp.Options{})).Optimum, want, 1e-6)
}

func TestTheCataloguesValuesAreExact(t *testing.T) {
	glpktest.Need(t)
	wantExactly(t, "Liar's Dice", must(lp.Value(t.Context(), open(t, "liars-dice"), lp.Options{})).Exact, "-1/8")
	leduc := must(lp.Value(t.Context(), open(t, "leduc"), lp.Options{})).Exact
	if leduc == nil || new(big.Rat).Neg(leduc).FloatString(9) != "0.085606424" {
		t.Errorf("Leduc is worth %v", leduc)
	}
}
