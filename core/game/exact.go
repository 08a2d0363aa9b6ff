package game

import (
	"context"
	"math/big"
)

// ExactCell is a Cell in rational arithmetic.
type ExactCell struct {
	Row, Col int
	Payoff   [2]*big.Rat
}

// ExactCells returns the game's Cells, in the same order, without rounding.
func (g *Game) ExactCells(ctx context.Context) ([]ExactCell, error) {
	var cells []ExactCell
	if !g.IsTree() {
		for c := range g.Cells() {
			if c.Col == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			cells = append(cells, ExactCell{c.Row, c.Col, [2]*big.Rat{g.Number(X, c.Row, c.Col).Rat(), g.Number(Y, c.Row, c.Col).Rat()}})
		}
		return cells, nil
	}
	index := make(map[[2]int]int, len(g.cells))
	for k, c := range g.cells {
		index[[2]int{c.Row, c.Col}] = k
		cells = append(cells, ExactCell{c.Row, c.Col, [2]*big.Rat{new(big.Rat), new(big.Rat)}})
	}
	w := sequenceWalk[*big.Rat]{
		zero:  new(big.Rat),
		one:   big.NewRat(1, 1),
		scale: func(reach *big.Rat, odds Number) *big.Rat { return new(big.Rat).Mul(reach, odds.Rat()) },
		add:   func(total *big.Rat, payoff Number) *big.Rat { return new(big.Rat).Add(total, payoff.Rat()) },
		leaf: func(at [2]int, reach *big.Rat, total [2]*big.Rat) error {
			for p, sum := range cells[index[at]].Payoff {
				sum.Add(sum, new(big.Rat).Mul(reach, total[p]))
			}
			return nil
		},
	}
	if err := w.run(ctx, g.root); err != nil {
		return nil, err
	}
	return cells, nil
}
