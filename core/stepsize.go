package core

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/internal/kernel"
)

// DefaultEta returns the paper's step size, 1/(2 max(‖A‖₂, ‖B‖₂)), or 1 for the
// all-zero game. The norms are estimates from below, usually good to twelve
// digits; they are not safe bounds.
func DefaultEta(g *game.Game) float64 { return defaultEta(g, kernel.Best()) }

// parallelNormDims is the size of game from which each norm gets a goroutine.
const parallelNormDims = 256

func defaultEta(g *game.Game, isa kernel.ISA) float64 {
	var norm float64
	if n, m := g.Dims(); n+m < parallelNormDims {
		norm = max(spectralNorm(g, game.X, isa), spectralNorm(g, game.Y, isa))
	} else {
		var first float64
		var wait sync.WaitGroup
		wait.Go(func() { first = spectralNorm(g, game.X, isa) })
		norm = spectralNorm(g, game.Y, isa)
		wait.Wait()
		norm = max(norm, first)
	}
	if norm == 0 {
		return 1
	}
	return 1 / (2 * norm)
}

func spectralNorm(g *game.Game, p game.Player, isa kernel.ISA) float64 {
	// A matrix this much smaller than the other is never the larger in norm.
	largest := g.Largest(p)
	if largest <= 1e-20*g.Largest(p.Other()) {
		return 0
	}
	var gram gramProduct
	if g.IsTree() {
		gram = treeGram(g, p)
	} else {
		gram = isa.NewGram(g.Table(p)).Multiply
	}
	return largest * math.Sqrt(topEigenvalue(gram, g.Space(p).Dim, 1/(largest*largest)))
}

// gramProduct writes scale·MMᵀv to dst.
type gramProduct func(dst, v []float64, scale float64)

func treeGram(g *game.Game, p game.Player) gramProduct {
	middle := make([]float64, g.Space(p.Other()).Dim)
	return func(dst, v []float64, scale float64) {
		clear(middle)
		clear(dst)
		for c := range g.Cells() {
			at := [2]int{c.Row, c.Col}
			middle[at[p.Other()]] += c.Payoff[p] * v[at[p]]
		}
		floats.Scale(scale, middle)
		g.Utility(p, dst, middle)
	}
}

// maxLanczosSteps ends the search where the top of the spectrum is so crowded
// that the estimate gains little from more steps.
const maxLanczosSteps = 400

// topEigenvalue runs the Lanczos iteration, which needs far fewer products than
// a power iteration. The top eigenvalue converges without reorthogonalizing.
func topEigenvalue(gram gramProduct, dim int, scale float64) float64 {
	memory := make([]float64, 3*dim)
	last, v, next := memory[:dim], memory[dim:2*dim], memory[2*dim:]
	// A fixed start with no pattern for a game's structure to be orthogonal to.
	var source rand.PCG
	for i := range v {
		v[i] = float64(source.Uint64()>>11)*0x1p-53 - 0.4
	}
	floats.Scale(1/math.Sqrt(floats.Dot(v, v)), v)

	diagonal, beside := make([]float64, 0, 16), make([]float64, 0, 16)
	top, size, beta, check := 0.0, 0.0, 0.0, min(dim+1, 16)
	for k := 1; ; k++ {
		gram(next, v, scale)
		alpha := floats.Dot(next, v)
		for i := range next {
			next[i] -= alpha*v[i] + beta*last[i]
		}
		beta, size = math.Sqrt(floats.Dot(next, next)), max(size, alpha)
		diagonal, beside = append(diagonal, alpha), append(beside, beta)
		if exhausted := beta <= 1e-10*size || k == maxLanczosSteps; exhausted || k == check {
			before := top
			if top = topOfTridiagonal(diagonal, beside); exhausted || top-before <= 1e-13*top {
				return top
			}
			check += max(3, k/16)
		}
		floats.Scale(1/beta, next)
		last, v, next = v, next, last
	}
}

func topOfTridiagonal(diagonal, beside []float64) float64 {
	n := len(diagonal)
	work := slices.Concat(diagonal, beside)
	gonum.Implementation{}.Dsterf(n, work[:n], work[n:])
	return slices.Max(work[:n])
}
