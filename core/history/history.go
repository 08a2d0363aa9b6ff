// Package history records a run's gaps and regrets for plotting.
//
// It measures every step, and keeps the least, the greatest and the last value
// of each stretch of steps. Sampling every so many steps would not do: the
// dynamics cycle, and samples of a cycle draw slow waves that are not there.
package history

import (
	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

// resolution sets the stretches: one that begins at step t has about
// t/resolution steps. So 10⁹ steps make some 7,700 of them.
const resolution = 512

// Curve is one quantity, with an entry for each stretch.
type Curve struct{ Last, Low, High []float64 }

func (c *Curve) open(v float64) {
	c.Last, c.Low, c.High = append(c.Last, v), append(c.Low, v), append(c.High, v)
}

func (c *Curve) extend(k int, v float64) {
	c.Last[k] = v
	if v < c.Low[k] {
		c.Low[k] = v
	} else if v > c.High[k] {
		c.High[k] = v
	}
}

// History is a core.Observer that watches one run from its start. Its fields
// are up to date after each block.
type History struct {
	Game *game.Game
	// Steps holds the last step of each stretch. Up to step 1,023 every step is
	// a stretch of its own.
	Steps []int64

	NashGap        Curve // of the iterate
	AverageNashGap Curve // of the two averaged strategies
	CCEGap         Curve
	Regret         [2]Curve

	players [2]player
	end     int64 // where the open stretch will end
}

// New returns an empty history of a run of the game.
func New(g *game.Game) *History {
	h := &History{Game: g}
	for _, p := range game.Players {
		h.players[p] = newPlayer(g.Space(p))
	}
	return h
}

// Observe implements core.Observer. A block needs only its played strategies.
func (h *History) Observe(b *core.Block) error {
	curves := [...]*Curve{&h.NashGap, &h.AverageNashGap, &h.CCEGap, &h.Regret[game.X], &h.Regret[game.Y]}
	for row := 1; row <= b.Steps; row++ {
		step := b.Before + int64(row)
		perStep := 1 / float64(step)
		var now [2]measures
		for _, p := range game.Players {
			now[p] = h.players[p].add(b.Played[p].Row(row), h.utility(b, p, row), perStep)
		}
		x, y := now[game.X], now[game.Y]
		values := [...]float64{max(x.gap, y.gap), max(x.averageGap, y.averageGap), max(x.regret, y.regret) * perStep, x.regret, y.regret}
		if step > h.end {
			h.Steps, h.end = append(h.Steps, step), step+max(0, step/resolution-1)
			for i, c := range curves {
				c.open(values[i])
			}
			continue
		}
		k := len(h.Steps) - 1
		h.Steps[k] = step
		for i, c := range curves {
			c.extend(k, values[i])
		}
	}
	return nil
}

func (h *History) utility(b *core.Block, p game.Player, row int) []float64 {
	if b.Utility[p].Dim > 0 {
		return b.Utility[p].Row(row)
	}
	h.Game.Utility(p, h.players[p].utility, b.Played[p.Other()].Row(row))
	return h.players[p].utility
}

type measures struct{ gap, averageGap, regret float64 }

// total is a vector summed by Kahan's method. Gaps of averages fall as 1/T,
// while the error of a plain average grows with T.
type total struct{ sum, excess []float64 }

func (t *total) add(v []float64) {
	sum, excess := t.sum[:len(v)], t.excess[:len(v)]
	for i, term := range v {
		term -= excess[i]
		next := sum[i] + term
		sum[i], excess[i] = next, next-sum[i]-term
	}
}

type player struct {
	space                      *game.Space
	played, utilities, payoffs total
	utility, scratch           []float64
}

func newPlayer(space *game.Space) player {
	newTotal := func(n int) total { return total{make([]float64, n), make([]float64, n)} }
	n := space.Dim
	return player{space, newTotal(n), newTotal(n), newTotal(1), make([]float64, n), make([]float64, n)}
}

func (p *player) add(x, u []float64, perStep float64) measures {
	payoff := floats.Dot(x, u)
	p.played.add(x)
	p.utilities.add(u)
	p.payoffs.add([]float64{payoff})
	hindsight := p.space.BestValue(p.utilities.sum, p.scratch)
	return measures{
		gap:        p.space.BestValue(u, p.scratch) - payoff,
		averageGap: (hindsight - floats.Dot(p.played.sum, p.utilities.sum)*perStep) * perStep,
		regret:     hindsight - p.payoffs.sum[0],
	}
}
