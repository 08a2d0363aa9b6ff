package core

import (
	"math"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/internal/kernel"
	"github.com/omd/omd/core/internal/sparse"
)

// parallelSequences is the size of tree from which a step takes long enough to
// pay for waking a goroutine.
const parallelSequences = 1 << 15

// learnerEngine plays any Learner on any game.
type learnerEngine struct {
	sides    [2]learnerSide
	leastGap float64
	// The two halves of a step, by player.
	propose, observe [2]func()
	// parallel is set only for OGD, since other learners may share state.
	parallel bool
	second   sync.WaitGroup
}

type learnerSide struct {
	kernel.State
	space   *game.Space
	learner Learner
	utility func(dst, other []float64)
	scratch []float64 // nil unless the gap is tracked
	gap     float64
}

func newLearnerEngine(s Setup, c Config) (*learnerEngine, error) {
	n, m := s.Game.Dims()
	e := &learnerEngine{leastGap: math.Inf(1)}
	e.parallel = s.Algorithm.IsOGD() && n+m >= parallelSequences && c.Threads != 1 && runtime.GOMAXPROCS(0) > 1
	for p, seat := range s.Seats {
		side, other, dim := &e.sides[p], &e.sides[seat.Player.Other()], seat.Set.Dim
		*side = learnerSide{
			State: kernel.State{Played: slices.Clone(seat.Start), Utility: make([]float64, dim), Sums: make([]float64, 2*dim+1)},
			space: seat.Set.Space, utility: newUtility(s.Game, seat),
		}
		if c.TrackLeastGap {
			side.scratch = make([]float64, dim)
		}
		var err error
		if side.learner, err = s.Algorithm.NewLearner(seat); err != nil {
			return nil, err
		}
		side.utility(side.Utility, s.Seats[seat.Player.Other()].Start)
		side.learner.Prime(side.Utility)
		e.propose[p] = func() { side.learner.Propose(side.Played) }
		e.observe[p] = func() { side.observe(other.Played) }
	}
	if e.parallel {
		e.propose[game.Y], e.observe[game.Y] = e.signalling(e.propose[game.Y]), e.signalling(e.observe[game.Y])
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

// signalling wraps Y's work once, where WaitGroup.Go would allocate at each step.
func (e *learnerEngine) signalling(work func()) func() {
	return func() {
		defer e.second.Done()
		work()
	}
}

func (e *learnerEngine) both(work *[2]func()) {
	if !e.parallel {
		work[game.X]()
		work[game.Y]()
		return
	}
	e.second.Add(1)
	go work[game.Y]()
	work[game.X]()
	e.second.Wait()
}

func (e *learnerEngine) Advance(steps int) {
	for range steps {
		e.both(&e.propose)
		e.both(&e.observe)
		e.leastGap = min(e.leastGap, max(e.sides[game.X].gap, e.sides[game.Y].gap))
	}
}

func (s *learnerSide) observe(other []float64) {
	s.utility(s.Utility, other)
	s.learner.Observe(s.Utility)
	dim, earned := len(s.Played), floats.Dot(s.Played, s.Utility)
	floats.Add(s.Sums[:dim], s.Played)
	floats.Add(s.Sums[dim:2*dim], s.Utility)
	s.Sums[2*dim] += earned
	if s.scratch != nil {
		s.gap = s.space.BestValue(s.Utility, s.scratch) - earned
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
