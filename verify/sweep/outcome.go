package sweep

import (
	"math"

	"github.com/omd/omd/core/game"
)

// outcome says where a run stands at a horizon, as a set of two bits.
type outcome uint8

const (
	atNash outcome = 1 << iota
	atStrongCCE
	outcomeCount
)

// How rows spell an outcome: a name for the last, and a letter for each horizon.
var outcomeNames = [outcomeCount]string{"undecided", "nash", "strong-cce", "both"}

const outcomeLetters = "UNCB"

func (s *Settings) classify(cceGap, nashGap, scale float64) (o outcome) {
	if nashGap <= s.NashTolerance*scale {
		o |= atNash
	}
	if cceGap < -s.CCETolerance*scale {
		o |= atStrongCCE
	}
	return o
}

// Scale returns the unit of a sweep's tolerances: the larger of the two players'
// ranges of payoffs, which no gap can exceed. It is at least 10⁻⁶ of the largest
// payoff, so that rounding in a nearly constant game does not count as a gap.
func Scale(g *game.Game) (scale float64) {
	for _, p := range game.Players {
		least, most := payoffRange(g, p)
		scale = max(scale, most-least, 1e-6*most, -1e-6*least)
	}
	return scale
}

func payoffRange(g *game.Game, p game.Player) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	if !g.IsTree() {
		table := g.Table(p)
		for j := range table.Other {
			for _, v := range table.Against(j) {
				// Not min and max, which pay for NaNs that a game cannot hold.
				if v < least {
					least = v
				}
				if v > most {
					most = v
				}
			}
		}
		return least, most
	}
	// The sequence form has chance multiplied in, so go to the leaves.
	type position struct {
		state game.State
		total float64
	}
	for stack := []position{{state: g.Root()}}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		node := at.state.Node()
		total := at.total + node.Payoff[p].Float()
		if node.Kind == game.Leaf {
			least, most = min(least, total), max(most, total)
			continue
		}
		for k := range node.Actions {
			stack = append(stack, position{at.state.Next(k), total})
		}
	}
	return least, most
}
