package lp_test

import (
	"math"
	"slices"
	"testing"

	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/lp"
	"github.com/omd/omd/lp/internal/glpk/glpktest"
)

func wantTerrain(t *testing.T, got *lp.Terrain, want [][]float64, tolerance float64) {
	t.Helper()
	same := func(a, b float64) bool { return math.Abs(a-b) <= tolerance || math.IsNaN(a) && math.IsNaN(b) }
	if !slices.EqualFunc(got.Strength, want, func(a, b []float64) bool { return slices.EqualFunc(a, b, same) }) {
		t.Errorf("got %v, want %v", got.Strength, want)
	}
}

func TestLandscape(t *testing.T) {
	nan := math.NaN()
	eachSolver(t, func(t *testing.T, opts lp.Options) {
		// In matching pennies, whoever earns −v could earn 0 or more.
		pennies := must(lp.Landscape(t.Context(), catalog.MatchingPennies(), lp.Grid{Points: 3}, opts))
		wantTerrain(t, pennies, [][]float64{{nan, nan, -1}, {nan, 0, nan}, {-1, nan, nan}}, 0)

		zero := must(game.NewMatrix([][]float64{{0}}, [][]float64{{0}}))
		wantTerrain(t, must(lp.Landscape(t.Context(), zero, lp.Grid{}, opts)), [][]float64{{0}}, 0)

		// The example's peak is its strongest CCE.
		peak := must(lp.StrongestCCE(t.Context(), catalog.Example(), opts))
		x, y := game.Exact(peak.Payoff[0]), game.Exact(peak.Payoff[1])
		window := must(lp.Landscape(t.Context(), catalog.Example(), lp.Grid{Window: &[2][2]game.Number{{x, x}, {y, y}}}, opts))
		wantTerrain(t, window, [][]float64{{5.0 / 24}}, 0)

		whole := must(lp.Landscape(t.Context(), catalog.Example(), lp.Grid{Points: 25}, opts))
		for i, row := range whole.Strength {
			for j, strength := range row {
				u, v := whole.Payoffs[0][i], whole.Payoffs[1][j]
				// The cells' payoffs span the triangle (−1, 0), (1, 0), (0, 1).
				if outside := math.Abs(u)+v > 1+1e-12; outside != math.IsNaN(strength) || strength > 5.0/24 || strength >= 0 && u+v < 7.0/12-1e-12 {
					t.Errorf("the strength at (%v, %v) is %v", u, v, strength)
				}
			}
		}
	})
}

func TestLandscapeIsTheSameByEveryRoute(t *testing.T) {
	glpktest.Need(t)
	grid := lp.Grid{Points: 12}
	for _, g := range []*game.Game{badlyScaled(1, 4, 5), catalog.Example()} {
		wantTerrain(t, must(lp.Landscape(t.Context(), g, grid, lp.Options{})), must(lp.Landscape(t.Context(), g, grid, embedded)).Strength, 0)
	}
	g := open(t, "random:rows=4,cols=5")
	large := must(lp.Landscape(t.Context(), padded(g, 48), grid, lp.Options{}))
	wantTerrain(t, large, must(lp.Landscape(t.Context(), g, grid, embedded)).Strength, 1e-9)
	if large.Proven || large.Residual > 1e-9 {
		t.Errorf("a large landscape has Proven %v and Residual %v", large.Proven, large.Residual)
	}
}
