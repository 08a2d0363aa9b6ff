// Package mutant is optimistic mirror descent with one planted bug.
package mutant

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

// Bug names what the learner gets wrong.
type Bug int

// The bugs, which verify.Mutations describes.
const (
	None Bug = iota
	NoOptimism
	ZeroFirstPrediction
	StaleUtility
	WrongCentre
	OneProjection
	Alternating
	TransposedB
	Losses
	DoubledStep
	DecayingStep
	Frozen
	ClipAndRenormalize
	InfosetProjection
	Float32State
	SampledPlay
)

// New returns the core.Algorithm.New of one run, in which player 1 is made and
// moves first.
func New(g *game.Game, bug Bug) func(core.Seat) (core.Learner, error) {
	var first *learner
	return func(seat core.Seat) (core.Learner, error) {
		vector := func() []float64 { return make([]float64, seat.Set.Dim) }
		l := &learner{
			Seat: seat, bug: bug, game: g, prox: seat.Regularizer.NewProx(),
			played: slices.Clone(seat.Start), secondary: slices.Clone(seat.Start),
			mirror: vector(), playedMirror: vector(), guess: vector(), last: vector(), older: vector(),
			random: core.NewRand(0, uint64(seat.Player)),
		}
		seat.Regularizer.Mirror(l.mirror, seat.Start)
		copy(l.playedMirror, l.mirror)
		if seat.Player == game.X {
			first = l
		} else {
			l.opponent = first
		}
		if bug == OneProjection {
			return struct{ core.Learner }{l}, nil // hides Secondary
		}
		return l, nil
	}
}

type learner struct {
	core.Seat
	bug      Bug
	game     *game.Game
	opponent *learner // of player 2 only
	prox     core.Prox
	random   *rand.Rand
	steps    int

	played, playedMirror []float64
	secondary, mirror    []float64
	guess, last, older   []float64 // the prediction, uᵗ⁻¹ and uᵗ⁻²
}

func (l *learner) Prime(u []float64) {
	l.receive(u)
	copy(l.older, l.last)
}

func (l *learner) receive(u []float64) {
	l.older, l.last = l.last, l.older
	copy(l.last, u)
	switch {
	case l.bug == Losses:
		floats.Scale(-1, l.last)
	case l.bug == TransposedB && l.opponent != nil:
		for j := range l.last {
			l.last[j] = floats.Dot(l.game.Table(game.Y).Against(j), l.opponent.played)
		}
	}
}

func (l *learner) Propose(x []float64) {
	l.steps++
	centre, mirror := l.secondary, l.mirror
	copy(l.guess, l.last)
	switch {
	case l.bug == NoOptimism, l.bug == ZeroFirstPrediction && l.steps == 1:
		clear(l.guess)
	case l.bug == StaleUtility:
		copy(l.guess, l.older)
	case l.bug == Alternating && l.opponent != nil:
		l.game.Utility(game.Y, l.guess, l.opponent.played)
	case l.bug == OneProjection:
		floats.Add(l.guess, l.last)
		floats.Sub(l.guess, l.older)
		centre, mirror = l.played, l.playedMirror
	}
	l.step(l.played, l.playedMirror, centre, mirror, l.guess)
	copy(x, l.played)
	if l.bug == SampledPlay {
		l.sample(x)
	}
}

func (l *learner) Observe(u []float64) {
	l.receive(u)
	centre, mirror := l.secondary, l.mirror
	if l.bug == WrongCentre {
		centre, mirror = l.played, l.playedMirror
	}
	l.step(l.secondary, l.mirror, centre, mirror, l.last)
	if l.bug == Float32State {
		for i := range l.secondary {
			l.secondary[i], l.mirror[i] = float64(float32(l.secondary[i])), float64(float32(l.mirror[i]))
		}
	}
}

func (l *learner) Secondary() []float64 { return l.secondary }

// step writes to x and xMirror the step from centre, whose mirror is given.
func (l *learner) step(x, xMirror, centre, mirror, u []float64) {
	switch l.bug {
	case Frozen:
	case DoubledStep:
		l.prox(x, xMirror, mirror, u, 2*l.Eta)
	case DecayingStep:
		l.prox(x, xMirror, mirror, u, l.Eta/math.Sqrt(float64(l.steps)))
	case ClipAndRenormalize:
		for i, v := range centre {
			x[i] = max(v+l.Eta*u[i], 0)
		}
		copy(x, l.Set.Behaviour(x))
		l.Set.Realize(x)
	case InfosetProjection:
		// Behaviour moves along counterfactual values, as in CFR.
		behaviour, values := l.Set.Behaviour(centre), slices.Clone(u)
		for _, h := range slices.Backward(l.Set.Infosets) {
			local, worth := behaviour[h.First:h.End], values[h.First:h.End]
			values[h.Parent] += floats.Dot(local, worth)
			core.NewStrategySet(game.Simplex(len(local))).NewProjector(nil)(x[h.First:h.End], local, worth, l.Eta)
		}
		l.Set.Realize(x)
	default:
		l.prox(x, xMirror, mirror, u, l.Eta)
	}
}

// sample replaces x by a pure strategy drawn from it.
func (l *learner) sample(x []float64) {
	behaviour := l.Set.Behaviour(x)
	clear(x)
	for _, h := range l.Set.Infosets {
		i := h.First
		for left := l.random.Float64() - behaviour[i]; left > 0 && i < h.End-1; left -= behaviour[i] {
			i++
		}
		x[i] = 1
	}
	l.Set.Realize(x)
}
