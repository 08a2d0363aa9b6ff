package search

import (
	"math"
	"slices"
	"testing"

	"github.com/omd/omd/core"
)

func TestStrategyFollowsASharpDiagonalRidge(t *testing.T) {
	height := func(x []float64) float64 {
		return -math.Abs(x[0]+x[1]+x[2]-30) - 100*max(math.Abs(x[0]-x[1]), math.Abs(x[1]-x[2]))
	}
	s, random := newStrategy(make([]float64, 3), 0.1), core.NewRand(0, 0)
	generation := s.newGeneration()
	for range 1000 {
		for k := range generation {
			s.draw(&generation[k], random)
			generation[k].score = score{tested, height(generation[k].point)}
		}
		s.update(generation)
	}
	if slices.Min(s.mean) < 10-1e-6 || slices.Max(s.mean) > 10+1e-6 {
		t.Errorf("ended at %v, and the top is (10, 10, 10)", s.mean)
	}
}
