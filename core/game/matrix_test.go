package game_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/omd/omd/core/game"
)

func TestRowsArePlayerOnesActions(t *testing.T) {
	g, err := game.NewMatrix([][]float64{{1, 2, 3}, {4, 5, 6}}, [][]float64{{-1, -2, -3}, {-4, -5, -7}})
	if err != nil {
		t.Fatal(err)
	}
	if g.At(game.X, 0, 2) != 3 || g.At(game.Y, 1, 0) != -4 || g.Largest(game.X) != 6 || g.Largest(game.Y) != 7 {
		t.Errorf("the cells are %v", slices.Collect(g.Cells()))
	}
	got := g.Evaluate([]float64{0.5, 0.5}, []float64{0, 0, 1})
	if want := (game.Outcome{Payoff: [2]float64{4.5, -5}, BestResponse: [2]float64{6, -2.5}}); got != want || got.Gap() != 2.5 {
		t.Errorf("the outcome is %v with gap %v, want %v", got, got.Gap(), want)
	}
}

func TestBadMatricesAreRefused(t *testing.T) {
	type matrix = [][]float64
	for want, pair := range map[string][2]matrix{
		"no rows":                              {nil, nil},
		"needs an action":                      {{{}}, {{}}},
		"A has 1 rows and matrix B has 2":      {{{1}}, {{1}, {2}}},
		"row 2 of matrix A has 1 entries":      {{{1, 2}, {3}}, {{1, 2}, {3, 4}}},
		"B, row 1, column 2: payoff NaN":       {{{1, 2}}, {{1, math.NaN()}}},
		"A, row 2, column 1: payoff -Inf":      {{{1}, {math.Inf(-1)}}, {{1}, {1}}},
		"payoff 1e+101 would overflow":         {{{1e101}}, {{0}}},
		"largest payoff, 1e-101, would underf": {{{1e-101}}, {{0}}},
	} {
		if _, err := game.NewMatrix(pair[0], pair[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	for _, shape := range [][2]int{{game.MaxActions + 1, 1}, {10_001, 10_000}, {math.MaxInt, math.MaxInt}} {
		if _, err := game.NewBuilder(shape[0], shape[1]); err == nil || !strings.Contains(err.Error(), "past the limit") {
			t.Errorf("%v: got error %v", shape, err)
		}
	}
}
