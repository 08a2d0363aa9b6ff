package kernel

import (
	"math"

	"github.com/omd/omd/core/game"
)

// MaxLaneActions is the most actions that a player may have in Lanes.
const MaxLaneActions = 12

// Lanes plays optimistic gradient ascent on small matrix games of one shape,
// one game to each lane of a vector. The projection sorts with a fixed network,
// so nothing branches on a game's numbers and no lane affects another. AVX2 and
// AVX-512 give the same bits.
type Lanes struct {
	routines *routines
	states   [2][2]State // by the parity of the step, then by player
	turns    [2][2]laneTurn
	parity   int
}

// laneTurn is one player's half of step t: from xᵗ and yᵗ it finds uᵗ, then x̂ᵗ,
// then xᵗ⁺¹. The opponent still needs xᵗ, so even and odd steps keep their
// strategies apart, and the four turns form a ring.
type laneTurn struct {
	following       *laneTurn
	actions, others int

	table, eta                         []float64
	other, played, next                []float64 // yᵗ, xᵗ and xᵗ⁺¹
	secondary, utility, sums, unsorted []float64
	// gap passes each turn's best-response gain to the next turn, and least is
	// the least of the larger of the two. Only Y's pairs gains of the same step.
	gap, least []float64
}

// NewLanes returns up to Width games of one shape at step 0.
func (isa ISA) NewLanes(games []Seating) *Lanes {
	l := &Lanes{routines: &routinesOf[isa]}
	width := isa.Width()
	n, m := games[0].Game.Dims()
	memory := newArena(19, width*(2*n*m+7*(n+m)+7))
	take := func(vectors int) []float64 { return memory.take(vectors * width) }
	dims, gap := [2]int{n, m}, take(1)
	strategies := [2][2][]float64{{take(n), take(m)}, {take(n), take(m)}}
	for _, p := range game.Players {
		own, other := dims[p], dims[p.Other()]
		turn := laneTurn{
			actions: own, others: other, table: take(own * other), eta: take(1),
			secondary: take(own), utility: take(own), sums: take(2*own + 1), unsorted: take(own),
			gap: gap, least: take(1),
		}
		for lane, s := range games {
			turn.eta[lane] = s.Eta[p]
			scatter(turn.secondary[lane:], s.Start[p], width)
			for j := range other {
				scatter(turn.table[j*own*width+lane:], s.Game.Table(p).Against(j), width)
			}
		}
		for parity := range 2 {
			turn.other, turn.played, turn.next = strategies[parity][p.Other()], strategies[parity][p], strategies[1-parity][p]
			turn.following = &l.turns[(parity+int(p))%2][p.Other()]
			l.turns[parity][p] = turn
			l.states[parity][p] = State{turn.played, turn.secondary, turn.utility, turn.sums}
		}
		copy(strategies[0][p], turn.secondary)
	}
	l.prime()
	return l
}

// prime finds u⁰ and x¹. A turn from the start moves x̂ to exactly x¹.
func (l *Lanes) prime() {
	l.routines.laneTurns(&l.turns[0][game.X], 2)
	for _, turn := range &l.turns[0] {
		copy(turn.next, turn.secondary)
		copy(turn.secondary, turn.played)
		clear(turn.sums)
		fill(turn.least, math.Inf(1))
	}
}

func scatter(dst, src []float64, stride int) {
	for i, v := range src {
		dst[i*stride] = v
	}
}

// Advance plays more steps of every game.
func (l *Lanes) Advance(steps int) {
	if steps > 0 {
		l.routines.laneTurns(&l.turns[1-l.parity][game.X], 2*steps)
		l.parity = (l.parity + steps) % 2
	}
}

// State returns a player's vectors.
func (l *Lanes) State(p game.Player) *State { return &l.states[l.parity][p] }

// LeastGap returns the least Nash gap of any step of a lane's game so far.
func (l *Lanes) LeastGap(lane int) float64 { return l.turns[0][game.Y].least[lane] }
