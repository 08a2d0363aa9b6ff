package sparse_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/game/gametest"
	"github.com/omd/omd/core/internal/sparse"
)

func checkProduct(t rapid.TB, g *game.Game, p game.Player, other []float64) {
	got, want := slices.Repeat([]float64{math.NaN()}, g.Space(p).Dim), make([]float64, g.Space(p).Dim)
	sparse.New(g, p).Multiply(got, other)
	if g.Utility(p, want, other); !slices.Equal(got, want) {
		t.Fatalf("%v: the product differs from Game.Utility", p)
	}
}

func TestProductIsUtility(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := gametest.Trees(gametest.Shape{Depth: 6, Nodes: 200}).Draw(t, "tree")
		for _, p := range game.Players {
			checkProduct(t, g, p, gametest.Strategies(g.Space(p.Other())).Draw(t, "other"))
		}
	})
}

func TestManyWindows(t *testing.T) {
	g, err := catalog.Open(t.Context(), "goofspiel:cards=4")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range game.Players {
		checkProduct(t, g, p, g.Space(p.Other()).Uniform())
	}
}
