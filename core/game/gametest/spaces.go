package gametest

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/omd/omd/core/game"
)

// Spaces generates the treeplexes of [Trees], and now and then a simplex.
func Spaces(shape Shape) *rapid.Generator[*game.Space] {
	return rapid.Custom(func(t *rapid.T) *game.Space {
		if rapid.IntRange(0, 4).Draw(t, "kind") == 4 {
			return game.Simplex(rapid.IntRange(1, 20).Draw(t, "actions"))
		}
		return Trees(shape).Draw(t, "tree").Space(game.X)
	})
}

// Strategies generates strategies of the space, in sequence form: pure, mixed
// with some actions unused, and interior.
func Strategies(space *game.Space) *rapid.Generator[[]float64] {
	return rapid.Custom(func(t *rapid.T) []float64 {
		least := rapid.SampledFrom([]int{1, -3, -100}).Draw(t, "least")
		weights := make([]float64, space.Dim)
		for i := range weights {
			weights[i] = float64(max(0, rapid.IntRange(least, 20).Draw(t, "weight")))
		}
		x := space.Behaviour(weights)
		if least == -100 {
			x, _ = space.BestResponse(x)
		} else {
			space.Realize(x)
		}
		return x
	})
}

// Vertices lists every pure strategy of a small space, in sequence form.
func Vertices(space *game.Space) [][]float64 {
	vertices := [][]float64{make([]float64, space.Dim)}
	space.Realize(vertices[0])
	for k := range space.Infosets {
		h := &space.Infosets[k]
		for _, x := range vertices {
			if h.Mass(x) == 0 {
				continue
			}
			for i := h.First + 1; i < h.End; i++ {
				other := slices.Clone(x)
				other[i] = 1
				vertices = append(vertices, other)
			}
			x[h.First] = 1
		}
	}
	return vertices
}
