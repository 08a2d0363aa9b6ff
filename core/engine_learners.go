package core

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/internal/kernel"
	"github.com/omd/omd/core/internal/sparse"
)

// learnerEngine plays any Learner on any game.
type learnerEngine struct {
	sides    [2]learnerSide
	trackGap bool
	leastGap float64
}

type learnerSide struct {
	kernel.State
	space   *game.Space
	learner Learner
	utility func(dst, other []float64)
	scratch []float64
}

func newLearnerEngine(s Setup, c Config) (*learnerEngine, error) {
	e := &learnerEngine{trackGap: c.TrackLeastGap, leastGap: math.Inf(1)}
	for p, seat := range s.Seats {
		learner, err := s.Algorithm.NewLearner(seat)
		if err != nil {
			return nil, err
		}
		side, dim := &e.sides[p], seat.Set.Dim
		*side = learnerSide{
			State: kernel.State{Played: slices.Clone(seat.Start), Utility: make([]float64, dim), Sums: make([]float64, 2*dim+1)},
			space: seat.Set.Space, learner: learner, utility: newUtility(s.Game, seat), scratch: make([]float64, dim),
		}
		side.utility(side.Utility, s.Seats[seat.Player.Other()].Start)
		learner.Prime(side.Utility)
	}
	return e, nil
}

// newUtility returns a fast form of Game.Utility for a seat.
func newUtility(g *game.Game, seat Seat) func(dst, other []float64) {
	if !g.IsTree() {
		return seat.Set.isa.NewProduct(g.Table(seat.Player)).Multiply
	}
	return sparse.New(g, seat.Player).Multiply
}

func (e *learnerEngine) Advance(steps int) {
	for range steps {
		for p := range e.sides {
			e.sides[p].learner.Propose(e.sides[p].Played)
		}
		gap := math.Inf(-1)
		for _, p := range game.Players {
			s := &e.sides[p]
			s.utility(s.Utility, e.sides[p.Other()].Played)
			s.learner.Observe(s.Utility)
			dim, earned := len(s.Played), floats.Dot(s.Played, s.Utility)
			floats.Add(s.Sums[:dim], s.Played)
			floats.Add(s.Sums[dim:2*dim], s.Utility)
			s.Sums[2*dim] += earned
			if e.trackGap {
				gap = max(gap, s.space.BestValue(s.Utility, s.scratch)-earned)
			}
		}
		e.leastGap = min(e.leastGap, gap)
	}
}

func (e *learnerEngine) State(p game.Player) *kernel.State {
	s := &e.sides[p]
	if m, ok := s.learner.(MirrorLearner); ok {
		s.Secondary = m.Secondary()
	}
	return &s.State
}

func (e *learnerEngine) LeastGap(int) float64 { return e.leastGap }
