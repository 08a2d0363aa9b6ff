package core_test

import (
	"context"
	"errors"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

func requireEtaOfSVD(t rapid.TB, g *game.Game) {
	t.Helper()
	n, m := g.Dims()
	norm := 0.0
	for _, p := range game.Players {
		matrix := mat.NewDense(n, m, nil)
		for c := range g.Cells() {
			matrix.Set(c.Row, c.Col, c.Payoff[p])
		}
		var svd mat.SVD
		if !svd.Factorize(matrix, mat.SVDNone) {
			t.Fatal("the SVD failed")
		}
		norm = max(norm, svd.Values(nil)[0])
	}
	want := 1.0
	if norm > 0 {
		want = 1 / (2 * norm)
	}
	requireNear(t, "η", []float64{core.DefaultEta(g)}, []float64{want}, 1e-12*want)
}

func TestDefaultEtaMatchesTheSVD(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		requireEtaOfSVD(t, drawGame(t, drawActions.Draw(t, "n"), rapid.IntRange(1, 60).Draw(t, "m")))
	})
	for _, spec := range []string{"example", "shapley", "matching-pennies", "rock-paper-scissors", "random:rows=200,cols=300", "kuhn", "sheriff", "goofspiel"} {
		requireEtaOfSVD(t, openGame(t, spec))
	}
	for _, extreme := range []float64{0, game.MinScale, game.MaxPayoff} {
		g, err := game.NewMatrix([][]float64{{extreme, -extreme}, {0, extreme}}, [][]float64{{0, 0}, {extreme * 1e-200, 0}})
		if err != nil {
			t.Fatal(err)
		}
		requireEtaOfSVD(t, g)
	}
}

func TestTheSearchForAStepSizeCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := core.NewRunContext(ctx, openGame(t, "random:rows=200,cols=200"), core.Config{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
