package core_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game/gametest"
)

// Norms are convex, so each constant is attained at vertices.
func TestConstantsMatchBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set := core.NewStrategySet(gametest.Spaces(gametest.Shape{Nodes: 40}).Draw(t, "space"))
		vertices, from := gametest.Vertices(set.Space), gametest.Strategies(set.Space).Draw(t, "from")
		if len(vertices) > 300 {
			t.Skip("too many pairs")
		}
		weights := rapid.SliceOfN(rapid.Float64Range(0.01, 100), set.Dim, set.Dim).Draw(t, "weights")
		scratch := make([]float64, set.Dim)
		for _, norm := range []core.Norm{{}, {L1: true}, {Weights: weights}} {
			var radius, diameter, reach float64
			for _, v := range vertices {
				radius, reach = max(radius, norm.Of(v)), max(reach, norm.Of(floats.SubTo(scratch, v, from)))
				for _, w := range vertices {
					diameter = max(diameter, norm.Of(floats.SubTo(scratch, v, w)))
				}
			}
			requireNear(t, "radius and diameter", []float64{set.Radius(norm), set.Diameter(norm)}, []float64{radius, diameter}, 1e-12)
			if got := set.HalfSquaredReach(norm, from); !norm.L1 && !(math.Abs(got-reach*reach/2) <= 1e-11) {
				t.Fatalf("the reach is %g, want %g", got, reach*reach/2)
			}
		}
	})
}
