package core_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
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

// Real runs are full of ties, which random points are not.
func TestProjectionsAlongRunsAreOptimal(t *testing.T) {
	for _, spec := range []string{"liars-dice:faces=5", "battleship:cells=4,shots=3", "goofspiel", "sheriff", "leduc"} {
		g := openGame(t, spec)
		for _, eta := range []float64{core.DefaultEta(g), 100, 1e12} {
			worst := 0.0
			play(t, g, core.Config{Eta: eta, Start: core.Random}, 200, core.ObserverFunc(func(b *core.Block) error {
				for k := 1; k <= b.Steps; k++ {
					for _, p := range game.Players {
						x, space := b.Secondary[p].Row(k), g.Space(p)
						ascent, size := make([]float64, len(x)), make([]float64, len(x))
						for i, u := range b.Utility[p].Row(k) {
							ascent[i], size[i] = b.Secondary[p].Row(k - 1)[i]+eta*u-x[i], 1+eta*math.Abs(u)
						}
						// A best response's gain, summed by infoset. As a difference of two
						// long sums it would hold more rounding than the projection does.
						space.BestValue(ascent, ascent)
						gain := 0.0
						for _, h := range space.Infosets {
							best := floats.Max(ascent[h.First:h.End])
							for i := h.First; i < h.End; i++ {
								gain += x[i] * (best - ascent[i])
							}
						}
						worst = max(worst, space.Infeasibility(x), gain/space.BestValue(size, size))
					}
				}
				return nil
			}))
			if !(worst <= 0x1p-48) {
				t.Errorf("%s, η = %g: a projection is off by %g of its terms' size", spec, eta, worst)
			}
		}
	}
}
