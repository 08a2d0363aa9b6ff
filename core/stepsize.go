package core

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/internal/kernel"
	"github.com/omd/omd/core/internal/lanczos"
	"github.com/omd/omd/core/internal/sparse"
)

// DefaultEta returns the paper's step size, 1/(2 max(‖A‖₂, ‖B‖₂)), or 1 for the
// all-zero game. The norms are estimates from below, usually good to twelve
// digits; they are not safe bounds.
func DefaultEta(g *game.Game) float64 {
	eta, _ := defaultEta(context.Background(), g, kernel.Best()) // only the context can fail
	return eta
}

// parallelNormDims is the size of game from which each norm gets a goroutine,
// and may take long enough to be worth interrupting.
const parallelNormDims = 256

func defaultEta(ctx context.Context, g *game.Game, isa kernel.ISA) (float64, error) {
	var norm float64
	if n, m := g.Dims(); n+m < parallelNormDims {
		norm = max(spectralNorm(context.Background(), g, game.X, isa), spectralNorm(context.Background(), g, game.Y, isa))
	} else {
		var first float64
		var wait sync.WaitGroup
		wait.Go(func() { first = spectralNorm(ctx, g, game.X, isa) })
		norm = spectralNorm(ctx, g, game.Y, isa)
		if wait.Wait(); ctx.Err() != nil {
			return 0, ctx.Err()
		}
		norm = max(norm, first)
	}
	if norm == 0 {
		return 1, nil
	}
	return 1 / (2 * norm), nil
}

func spectralNorm(ctx context.Context, g *game.Game, p game.Player, isa kernel.ISA) float64 {
	// A matrix this much smaller than the other is never the larger in norm.
	largest := g.Largest(p)
	if largest <= 1e-20*g.Largest(p.Other()) {
		return 0
	}
	var gram lanczos.Operator
	if g.IsTree() {
		gram = treeGram(g, p)
	} else {
		gram = isa.NewGram(g.Table(p)).Multiply
	}
	return largest * math.Sqrt(lanczos.Top(ctx, gram, g.Space(p).Dim, 1/(largest*largest)))
}

func treeGram(g *game.Game, p game.Player) lanczos.Operator {
	payoffs, middle := sparse.New(g, p), make([]float64, g.Space(p.Other()).Dim)
	return func(dst, v []float64, scale float64) {
		payoffs.MultiplyTransposed(middle, v)
		floats.Scale(scale, middle)
		payoffs.Multiply(dst, middle)
	}
}
