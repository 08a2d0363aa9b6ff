package bench_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/lp"
)

// benchOracle times solve on a game of the catalogue.
func benchOracle[T any](b *testing.B, name, spec string, solver lp.Solver, solve func(context.Context, *game.Game, lp.Options) (T, error)) {
	b.Run(fmt.Sprintf("%s/solver=%s", name, solver), func(b *testing.B) {
		g, err := catalog.Open(b.Context(), spec)
		for err == nil && b.Loop() {
			_, err = solve(b.Context(), g, lp.Options{Solver: solver})
		}
		if errors.Is(err, lp.ErrNeedsGLPK) {
			b.Skip(err)
		}
		if err != nil {
			b.Fatal(err)
		}
	})
}

func benchSquares[T any](b *testing.B, family string, solver lp.Solver, solve func(context.Context, *game.Game, lp.Options) (T, error), sizes ...int) {
	for _, n := range sizes {
		benchOracle(b, fmt.Sprintf("size=%dx%d", n, n), fmt.Sprintf("%s:rows=%d,cols=%d,seed=1", family, n, n), solver, solve)
	}
}

func BenchmarkStrongestCCE(b *testing.B) {
	benchSquares(b, "random", lp.GLPK, lp.StrongestCCE, 3, 10, 30, 100, 200)
	benchSquares(b, "random", lp.Embedded, lp.StrongestCCE, 3, 10, 20)
}

func BenchmarkStrongestCE(b *testing.B) {
	benchSquares(b, "random", lp.GLPK, func(ctx context.Context, g *game.Game, opts lp.Options) (*lp.Solution, error) {
		return lp.Solve(ctx, g, lp.Problem{Concept: lp.CE}, opts)
	}, 10, 20)
}

func BenchmarkLandscape(b *testing.B) {
	for _, solver := range []lp.Solver{lp.GLPK, lp.Embedded} {
		benchOracle(b, "game=example", "example", solver, func(ctx context.Context, g *game.Game, opts lp.Options) (*lp.Terrain, error) {
			return lp.Landscape(ctx, g, lp.Grid{Points: 100}, opts)
		})
	}
}

func BenchmarkValue(b *testing.B) {
	benchSquares(b, "random-zero-sum", lp.GLPK, lp.Value, 30, 200)
	benchOracle(b, "game=leduc", "leduc", lp.GLPK, lp.Value)
	benchOracle(b, "game=kuhn", "kuhn", lp.Embedded, lp.Value)
}

func BenchmarkAllNash(b *testing.B) { benchSquares(b, "random", lp.Embedded, lp.AllNash, 6, 12, 16) }

func BenchmarkNash(b *testing.B) {
	benchSquares(b, "random", lp.GLPK, lp.Nash, 12)
	benchSquares(b, "random", lp.Embedded, lp.Nash, 12, 30)
}
