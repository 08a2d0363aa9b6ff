package core

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core/game"
)

// DefaultEta returns the paper's step size, 1/(2 max(‖A‖₂, ‖B‖₂)), or 1 for the
// all-zero game. The norms are estimates from below, not safe bounds.
func DefaultEta(g *game.Game) float64 {
	n, m := g.Dims()
	norm := 0.0
	for _, p := range game.Players {
		v, w, random := make([]float64, m), make([]float64, n), NewRand(0, 0)
		for j := range v {
			v[j] = random.NormFloat64()
		}
		for last := -1.0; g.Largest(p) > 0; {
			floats.Scale(1/floats.Norm(v, 2), v)
			clear(w)
			for c := range g.Cells() {
				w[c.Row] += c.Payoff[p] * v[c.Col]
			}
			size := floats.Norm(w, 2)
			if norm = math.Max(norm, size); size <= last {
				break
			}
			last = size
			clear(v)
			for c := range g.Cells() {
				v[c.Col] += c.Payoff[p] * w[c.Row]
			}
		}
	}
	if norm == 0 {
		return 1
	}
	return 1 / (2 * norm)
}
