package lp

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/omd/omd/core/game"
)

// ConstantSum returns what the two payoffs add up to, exactly, in every cell of
// a matrix or at every leaf that chance can reach in a tree. If they do not, the
// error is ErrNotConstantSum.
func ConstantSum(ctx context.Context, g *game.Game) (*big.Rat, error) {
	if g.IsTree() {
		return constantLeaves(ctx, g.Root(), game.MaxNodes)
	}
	if !mayBeConstantSum(ctx, g) {
		return nil, ErrNotConstantSum
	}
	at := func(i, j int) [2]game.Number { return [2]game.Number{g.Number(game.X, i, j), g.Number(game.Y, i, j)} }
	zero := new(big.Rat)
	constant := plusPayoffs(zero, at(0, 0))
	n, m := g.Dims()
	for i := range n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j := range m {
			if total := plusPayoffs(zero, at(i, j)); total != constant && total.Cmp(constant) != 0 {
				return nil, ErrNotConstantSum
			}
		}
	}
	return constant, nil
}

// plusPayoffs returns total plus both payoffs: total itself if they cancel.
func plusPayoffs(total *big.Rat, payoff [2]game.Number) *big.Rat {
	if payoff[game.X] == payoff[game.Y].Neg() {
		return total
	}
	sum := payoff[game.X].Rat()
	return sum.Add(sum, payoff[game.Y].Rat()).Add(sum, total)
}

// mayBeConstantSum quickly rules out most games, whatever their size: a matrix
// in floating point, and a tree by its first leaves.
func mayBeConstantSum(ctx context.Context, g *game.Game) bool {
	if g.IsTree() {
		_, err := constantLeaves(ctx, g.Root(), 10_000)
		return !errors.Is(err, ErrNotConstantSum)
	}
	first := g.At(game.X, 0, 0) + g.At(game.Y, 0, 0)
	rounding := 0x1p-49 * (g.Largest(game.X) + g.Largest(game.Y))
	for c := range g.Cells() {
		if math.Abs(c.Payoff[game.X]+c.Payoff[game.Y]-first) > rounding {
			return false
		}
	}
	return true
}

// constantLeaves visits at most this many nodes.
func constantLeaves(ctx context.Context, root game.State, nodes int) (*big.Rat, error) {
	type visit struct {
		state game.State
		total *big.Rat
	}
	var constant *big.Rat
	for stack := []visit{{root, new(big.Rat)}}; len(stack) > 0 && nodes > 0; nodes-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		node := v.state.Node()
		total := plusPayoffs(v.total, node.Payoff)
		switch {
		case node.Kind != game.Leaf:
			for a := range node.Actions {
				if node.Kind == game.Decision || node.Odds[a].Float() != 0 {
					stack = append(stack, visit{v.state.Next(a), total})
				}
			}
		case constant == nil:
			constant = total
		case total != constant && total.Cmp(constant) != 0:
			return nil, ErrNotConstantSum
		}
	}
	return constant, nil
}
