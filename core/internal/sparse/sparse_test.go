package sparse_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/game/gametest"
	"github.com/omd/omd/core/internal/sparse"
)

func TestProducts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := gametest.Trees(gametest.Shape{Depth: 6, Nodes: 200}).Draw(t, "tree")
		for _, p := range game.Players {
			own, other := gametest.Strategies(g.Space(p)).Draw(t, "own"), gametest.Strategies(g.Space(p.Other())).Draw(t, "other")
			m, got, want := sparse.New(g, p), slices.Repeat([]float64{math.NaN()}, len(own)), make([]float64, len(own))
			m.Multiply(got, other)
			if g.Utility(p, want, other); !slices.Equal(got, want) {
				t.Fatalf("%v: the product is %v, and Game.Utility %v", p, got, want)
			}
			against := slices.Repeat([]float64{math.NaN()}, len(other))
			m.MultiplyTransposed(against, own)
			if first, second := floats.Dot(own, want), floats.Dot(against, other); !(math.Abs(first-second) < 1e-13) {
				t.Fatalf("%v: the payoff is %v, and by the transpose %v", p, first, second)
			}
		}
	})
}
