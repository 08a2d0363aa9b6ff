// Package mutant is optimistic mirror descent with planted bugs. [New] plays it,
// and a [Follower] tests whether it explains a run made elsewhere.
package mutant

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

// Bug is a set of things that the learner gets wrong.
type Bug uint

// None is OMD itself.
const None Bug = 0

// The bugs, which verify.Mutations describes.
const (
	NoOptimism Bug = 1 << iota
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
	// LateUpdate steps to x̂ᵗ along uᵗ⁻¹. Alone, it is mirror ascent with no optimism.
	LateUpdate
	// ZeroSum minimizes the opponent's payoff in place of maximizing its own.
	ZeroSum
)

// Has reports whether the set holds any of the given bugs.
func (b Bug) Has(bugs Bug) bool { return b&bugs != 0 }

// New returns the core.Algorithm.New of one run, in which player 1 is made and
// moves first.
func New(g *game.Game, bug Bug) func(core.Seat) (core.Learner, error) {
	var first *learner
	return func(seat core.Seat) (core.Learner, error) {
		l := newLearner(g, seat, bug)
		l.begin(seat.Start, seat.Start)
		if seat.Player == game.X {
			first = l
		} else {
			l.opponent = first.played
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
	opponent []float64 // the opponent's latest move, for the bugs that look at it
	prox     core.Prox
	random   *rand.Rand
	steps    int

	played, playedMirror []float64
	secondary, mirror    []float64
	guess, last, older   []float64 // the prediction, uᵗ⁻¹ and uᵗ⁻²
}

func newLearner(g *game.Game, seat core.Seat, bug Bug) *learner {
	l := &learner{Seat: seat, bug: bug, game: g, prox: seat.Regularizer.NewProx(), random: core.NewRand(0, uint64(seat.Player))}
	for _, v := range []*[]float64{&l.played, &l.playedMirror, &l.secondary, &l.mirror, &l.guess, &l.last, &l.older} {
		*v = make([]float64, seat.Set.Dim)
	}
	return l
}

func (l *learner) begin(played, secondary []float64) {
	l.steps = 0
	l.adopt(played, secondary)
}

// adopt replaces the iterates that are given.
func (l *learner) adopt(played, secondary []float64) {
	if copy(l.played, played) > 0 {
		l.Regularizer.Mirror(l.playedMirror, played)
	}
	if copy(l.secondary, secondary) > 0 {
		l.Regularizer.Mirror(l.mirror, secondary)
	}
}

func (l *learner) Prime(u []float64) {
	l.receive(u)
	copy(l.older, l.last)
}

func (l *learner) receive(u []float64) {
	l.older, l.last = l.last, l.older
	copy(l.last, u)
	l.misread(l.last)
}

// misread turns the utility against the opponent's latest move into what the
// learner takes it to be.
func (l *learner) misread(u []float64) {
	if l.bug.Has(TransposedB|ZeroSum) && l.opponent != nil {
		table, sign := l.game.Table(l.Player), 1.0
		if l.bug.Has(ZeroSum) {
			table, sign = l.game.Table(l.Player.Other()), -1
		}
		for j := range u {
			u[j] = sign * floats.Dot(table.Against(j), l.opponent)
		}
	}
	if l.bug.Has(Losses) {
		floats.Scale(-1, u)
	}
}

func (l *learner) Propose(x []float64) {
	l.steps++
	centre, mirror, lastGuess := l.secondary, l.mirror, l.older
	copy(l.guess, l.last)
	switch {
	case l.bug.Has(NoOptimism), l.bug.Has(ZeroFirstPrediction) && l.steps == 1 && !l.bug.Has(OneProjection):
		clear(l.guess)
	case l.bug.Has(StaleUtility):
		copy(l.guess, l.older)
	case l.bug.Has(Alternating) && l.opponent != nil:
		l.game.Utility(l.Player, l.guess, l.opponent)
		l.misread(l.guess)
		lastGuess = l.last
	}
	if l.bug.Has(OneProjection) {
		floats.Scale(2, l.guess)
		if l.steps > 1 || !l.bug.Has(ZeroFirstPrediction) {
			floats.Sub(l.guess, lastGuess)
		}
		centre, mirror = l.played, l.playedMirror
	}
	l.step(l.played, l.playedMirror, centre, mirror, l.guess)
	copy(x, l.played)
	if l.bug.Has(SampledPlay) {
		l.sample(x)
	}
}

func (l *learner) Observe(u []float64) {
	l.receive(u)
	centre, mirror, along := l.secondary, l.mirror, l.last
	if l.bug.Has(LateUpdate) {
		along = l.older
	}
	if l.bug.Has(WrongCentre) {
		centre, mirror = l.played, l.playedMirror
	}
	l.step(l.secondary, l.mirror, centre, mirror, along)
	if l.bug.Has(Float32State) {
		for i := range l.secondary {
			l.secondary[i], l.mirror[i] = float64(float32(l.secondary[i])), float64(float32(l.mirror[i]))
		}
	}
}

func (l *learner) Secondary() []float64 { return l.secondary }

// step writes to x and xMirror the step from centre, whose mirror is given.
func (l *learner) step(x, xMirror, centre, mirror, u []float64) {
	switch {
	case l.bug.Has(Frozen):
	case l.bug.Has(DoubledStep):
		l.prox(x, xMirror, mirror, u, 2*l.Eta)
	case l.bug.Has(DecayingStep):
		l.prox(x, xMirror, mirror, u, l.Eta/math.Sqrt(float64(l.steps)))
	case l.bug.Has(ClipAndRenormalize):
		for i, v := range centre {
			x[i] = max(v+l.Eta*u[i], 0)
		}
		copy(x, l.Set.Behaviour(x))
		l.Set.Realize(x)
	case l.bug.Has(InfosetProjection):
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
