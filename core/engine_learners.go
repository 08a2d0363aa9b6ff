package core

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core/game"
)

// learnerEngine plays any Learner on any game.
type learnerEngine struct {
	setup    Setup
	sides    [2]learnerSide
	trackGap bool
	leastGap float64
}

type learnerSide struct {
	learner             Learner
	x, u, sums, scratch []float64
}

func newLearnerEngine(s Setup, c Config) (*learnerEngine, error) {
	e := &learnerEngine{setup: s, trackGap: c.TrackLeastGap}
	if e.trackGap {
		e.leastGap = math.Inf(1)
	}
	for _, p := range game.Players {
		learner, err := s.Algorithm.NewLearner(s.Seats[p])
		if err != nil {
			return nil, err
		}
		dim := s.Seats[p].Set.Dim
		e.sides[p] = learnerSide{learner, slices.Clone(s.Seats[p].Start), make([]float64, dim), make([]float64, 2*dim+1), make([]float64, dim)}
		s.Game.Utility(p, e.sides[p].u, s.Seats[p.Other()].Start)
		learner.Prime(e.sides[p].u)
	}
	return e, nil
}

func (e *learnerEngine) advance(steps int, block *Block) {
	for k := 1; k <= steps; k++ {
		for p := range e.sides {
			e.sides[p].learner.Propose(e.sides[p].x)
		}
		gap := math.Inf(-1)
		for _, p := range game.Players {
			s := &e.sides[p]
			e.setup.Game.Utility(p, s.u, e.sides[p.Other()].x)
			s.learner.Observe(s.u)
			dim, earned := len(s.x), floats.Dot(s.x, s.u)
			floats.Add(s.sums[:dim], s.x)
			floats.Add(s.sums[dim:2*dim], s.u)
			s.sums[2*dim] += earned
			if e.trackGap {
				gap = max(gap, e.setup.Seats[p].Set.BestValue(s.u, s.scratch)-earned)
			}
		}
		if e.trackGap {
			e.leastGap = min(e.leastGap, gap)
		}
		if block != nil {
			e.record(block, k)
		}
	}
}

func (e *learnerEngine) hasSecondary() (has [2]bool) {
	for p := range e.sides {
		_, has[p] = e.sides[p].learner.(MirrorLearner)
	}
	return has
}

func (e *learnerEngine) record(b *Block, row int) {
	for p := range e.sides {
		s := &e.sides[p]
		copy(b.Played[p].Row(row), s.x)
		copy(b.Utility[p].Row(row), s.u)
		if m, ok := s.learner.(MirrorLearner); ok {
			copy(b.Secondary[p].Row(row), m.Secondary())
		}
	}
}
