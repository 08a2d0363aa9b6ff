package mutant

import (
	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

// Follower is one player's learner facing the opponent's moves of a recorded
// run. As the opponent never answers it, chaos cannot part it from the record.
type Follower struct {
	l *learner
	x []float64
}

// NewFollower returns a follower with the seat's set and regularizer.
func NewFollower(g *game.Game, seat core.Seat, bug Bug) *Follower {
	return &Follower{newLearner(g, seat, bug), make([]float64, seat.Set.Dim)}
}

// Begin starts afresh from x⁰ and x̂⁰, against the opponent's start and its utility.
func (f *Follower) Begin(eta float64, played, secondary, opponent, u []float64) {
	f.l.Eta, f.l.opponent = eta, opponent
	f.l.begin(played, secondary)
	f.l.Prime(u)
}

// Step returns the next xᵗ and x̂ᵗ, given the opponent's move of that step and its
// utility. They are valid until the next call of any method.
func (f *Follower) Step(opponent, u []float64) (played, secondary []float64) {
	f.l.opponent = opponent
	f.l.Propose(f.x)
	f.l.Observe(u)
	return f.x, f.l.secondary
}

// Adopt goes on from the recorded iterates. An empty one is left as it is.
func (f *Follower) Adopt(played, secondary []float64) { f.l.adopt(played, secondary) }
