package verify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/verify/internal/opnorm"
)

// player holds one seat's constants, in the user's units.
type player struct {
	core.Seat
	norm                         core.Norm
	radius, diameter, smoothness float64
	reach                        Quantity // Ω_R, once x̂⁰ is known
	startOffset                  float64  // ‖x⁰ − x̂⁰‖
	hasSecondary, rebuilt        bool
	utilities                    utilityBounds
	largestLogit                 float64 // of entropy's mirror, in the steps audited

	// These cost a pass over the game or more, so they wait for a claim to ask.
	operatorNorm, largestGap lazy
}

type lazy struct {
	known bool
	Quantity
}

// utilityBounds describes the utilities that a player can meet.
type utilityBounds struct {
	typical  float64 // the largest dual norm of a column; of an entry on a tree
	absolute float64 // bounds the dual norm of |A|y
	terms    int     // the most products summed in one entry
}

func newPlayer(seat core.Seat) player {
	norm := seat.Regularizer.Norm()
	return player{
		Seat: seat, norm: norm, smoothness: seat.Regularizer.Smoothness(),
		radius: seat.Set.Radius(norm), diameter: seat.Set.Diameter(norm),
	}
}

func (p *player) smooth() bool { return !math.IsInf(p.smoothness, 1) }

// constant gives v the error of a sum over the player's coordinates.
func (p *player) constant(v float64) Quantity { return within(v, float64(p.Set.Dim+2)*ulp*v) }

// dualScale returns the dual norm of coordinate i's unit vector.
func (p *player) dualScale(i int) float64 {
	if p.norm.L1 {
		return 1
	}
	return 1 / math.Sqrt(p.norm.Weight(i))
}

// oriented returns a cell's coordinates for the player and for the opponent.
func (p *player) oriented(c game.Cell) (own, other int) {
	if p.Player == game.X {
		return c.Row, c.Col
	}
	return c.Col, c.Row
}

func (p *player) boundUtilities(g *game.Game) (b utilityBounds) {
	if !g.IsTree() {
		table := g.Table(p.Player)
		for j := range table.Other {
			b.typical = larger(b.typical, p.norm.Dual(table.Against(j)))
		}
		return utilityBounds{b.typical, b.typical, table.Other}
	}
	sums, counts := make([]float64, p.Set.Dim), make([]int, p.Set.Dim)
	for c := range g.Cells() {
		i, _ := p.oriented(c)
		size := math.Abs(c.Payoff[p.Player])
		sums[i] += size
		counts[i]++
		b.typical = larger(b.typical, size*p.dualScale(i))
	}
	return utilityBounds{b.typical, p.norm.Dual(sums), slices.Max(counts)}
}

func (v *Verifier) operatorNorm(p *player) Quantity {
	if !p.operatorNorm.known {
		bound, margin := opnorm.Bound(v.game, p.Player, p.norm, v.players[p.Player.Other()].norm)
		p.operatorNorm = lazy{true, within(bound, margin)}
	}
	return p.operatorNorm.Quantity
}

func (v *Verifier) largestGap(p *player) float64 {
	if p.largestGap.known {
		return p.largestGap.hi
	}
	gap := 0.0
	switch g := v.game; {
	case g == nil:
		gap = p.diameter * p.utilities.typical
	case g.IsTree():
		gap = p.climbGap(g)
	default:
		table := g.Table(p.Player)
		for j := range table.Other {
			gap = larger(gap, slices.Max(table.Against(j))-slices.Min(table.Against(j)))
		}
	}
	p.largestGap = lazy{true, Const(gap)}
	return gap
}

// climbGap returns a local maximum of (x′ − x)ᵀAy on a tree, where the global
// one is a hard problem.
func (p *player) climbGap(g *game.Game) (gap float64) {
	const rounds = 4
	opponent := g.Space(p.Player.Other())
	u, slope := make([]float64, p.Set.Dim), make([]float64, opponent.Dim)
	// Uneven weights keep a symmetric game from giving every strategy one value.
	for j := range slope {
		slope[j] = 1 + math.Mod(float64(j)*math.Phi, 1)
	}
	y := opponent.Behaviour(slope)
	opponent.Realize(y)
	for range rounds {
		g.Utility(p.Player, u, y)
		best, high := p.Set.BestResponse(u)
		floats.Scale(-1, u)
		worst, low := p.Set.BestResponse(u)
		if high+low <= gap {
			break
		}
		gap = high + low
		clear(slope)
		for c := range g.Cells() {
			i, j := p.oriented(c)
			slope[j] += (best[i] - worst[i]) * c.Payoff[p.Player]
		}
		y, _ = opponent.BestResponse(slope)
	}
	return gap
}
