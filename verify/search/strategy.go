package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// strategy is a matrix adaptation evolution strategy (MA-ES). It learns the
// shape of a ridge from the order of its samples alone, so it suits scores that
// have kinks and jumps. gonum's CMA-ES wants one number for a score, and cannot
// be paused and resumed.
type strategy struct {
	mean, path []float64
	axes       []float64 // n×n, by rows: maps a normal sample to a direction
	sigma      float64
	weights    []float64 // of the better half of a generation
}

// sample is a point, and the draw that gave it.
type sample struct {
	normal, direction, point []float64
	score                    score
}

func newStrategy(mean []float64, sigma float64) *strategy {
	n := len(mean)
	s := &strategy{mean: mean, path: make([]float64, n), axes: make([]float64, n*n), sigma: sigma}
	for i := range n {
		s.axes[i*n+i] = 1
	}
	s.weights = make([]float64, 2+int(1.5*math.Log(float64(n))))
	for k := range s.weights {
		s.weights[k] = math.Log((float64(len(s.weights)) + 0.5) / float64(k+1))
	}
	floats.Scale(1/floats.Sum(s.weights), s.weights)
	return s
}

func (s *strategy) axis(i int) []float64 { return s.axes[i*len(s.mean):][:len(s.mean)] }

// newGeneration returns room for the samples of one update.
func (s *strategy) newGeneration() []sample {
	n, generation := len(s.mean), make([]sample, 2*len(s.weights))
	for k := range generation {
		generation[k] = sample{normal: make([]float64, n), direction: make([]float64, n), point: make([]float64, n)}
	}
	return generation
}

func (s *strategy) draw(x *sample, random *rand.Rand) {
	for i := range x.normal {
		x.normal[i] = random.NormFloat64()
	}
	for i := range x.direction {
		x.direction[i] = floats.Dot(s.axis(i), x.normal)
	}
	floats.AddScaledTo(x.point, s.mean, s.sigma, x.direction)
}

// update sorts a generation with the best first, and learns from it.
func (s *strategy) update(generation []sample) {
	slices.SortStableFunc(generation, func(a, b sample) int { return b.score.compare(a.score) })
	n, parents := float64(len(s.mean)), 1/floats.Dot(s.weights, s.weights)
	pathRate := (parents + 2) / (parents + n + 5)
	rankOne := 2 / ((n+1.3)*(n+1.3) + parents)
	rankMany := min(1-rankOne, 2*(parents-2+1/parents)/((n+2)*(n+2)+parents))

	floats.Scale(1-pathRate, s.path)
	for k, weight := range s.weights {
		floats.AddScaled(s.mean, s.sigma*weight, generation[k].direction)
		floats.AddScaled(s.path, weight*math.Sqrt(parents*pathRate*(2-pathRate)), generation[k].normal)
	}
	for i := range s.mean {
		axis := s.axis(i)
		along := floats.Dot(axis, s.path)
		floats.Scale(1-rankOne/2-rankMany/2, axis)
		floats.AddScaled(axis, rankOne/2*along, s.path)
		for k, weight := range s.weights {
			floats.AddScaled(axis, rankMany/2*weight*generation[k].direction[i], generation[k].normal)
		}
	}
	s.sigma = min(2, s.sigma*math.Exp(pathRate/2*(floats.Dot(s.path, s.path)/n-1)))
}
