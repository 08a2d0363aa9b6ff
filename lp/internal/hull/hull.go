// Package hull answers questions about convex hulls, exactly.
package hull

import (
	"context"
	"math/big"
	"slices"

	"github.com/omd/omd/lp/internal/exact"
	"github.com/omd/omd/lp/internal/linear"
)

// Nearest returns the point of the hull that is nearest the target, and its
// squared Euclidean distance, by Wolfe's algorithm.
func Nearest(ctx context.Context, points []linear.Vector, target linear.Vector) (linear.Vector, *big.Rat, error) {
	// With the target at the origin, the nearest point is the shortest.
	moved := make([]linear.Vector, len(points))
	unit, minusUnit := big.NewRat(1, 1), big.NewRat(-1, 1)
	for k, p := range points {
		moved[k] = linear.Combine([]linear.Vector{p, target}, []*big.Rat{unit, minusUnit})
	}
	corral, weights := []linear.Vector{moved[0]}, []*big.Rat{unit}
	for {
		x := linear.Combine(corral, weights)
		length := dot(x, x)
		best, least := -1, length
		for k := 0; k < len(moved) && len(moved) > 1; k++ {
			if along := dot(x, moved[k]); along.Cmp(least) < 0 {
				best, least = k, along
			}
		}
		if best < 0 {
			return linear.Combine([]linear.Vector{x, target}, []*big.Rat{unit, unit}), length, nil
		}
		var err error
		if corral, weights, err = descend(ctx, append(corral, moved[best]), append(weights, new(big.Rat))); err != nil {
			return x, nil, err
		}
	}
}

func dot(a, b linear.Vector) *big.Rat { return linear.Fraction(linear.Dot(a.Num, b.Num), a.Den, b.Den) }

// descend moves toward the shortest point of the corral's affine hull, dropping
// each point whose weight reaches zero on the way.
func descend(ctx context.Context, corral []linear.Vector, weights []*big.Rat) ([]linear.Vector, []*big.Rat, error) {
	for {
		goal, err := affineShortest(ctx, corral)
		if err != nil || !slices.ContainsFunc(goal, func(w *big.Rat) bool { return w.Sign() <= 0 }) {
			return corral, goal, err
		}
		step := big.NewRat(1, 1)
		for k, w := range weights {
			if goal[k].Sign() < 0 {
				room := new(big.Rat).Sub(w, goal[k])
				if room.Quo(w, room).Cmp(step) < 0 {
					step = room
				}
			}
		}
		kept := 0
		for k, w := range weights {
			next := goal[k].Sub(goal[k], w)
			if next.Add(w, next.Mul(next, step)).Sign() > 0 {
				corral[kept], weights[kept] = corral[k], next
				kept++
			}
		}
		corral, weights = corral[:kept], weights[:kept]
	}
}

// affineShortest returns the weights, summing to 1, of the shortest combination
// of affinely independent points.
func affineShortest(ctx context.Context, points []linear.Vector) ([]*big.Rat, error) {
	// With w the weights over the points' denominators d, and G the Gram matrix of
	// their numerators: Gw + λd = 0 and d·w = 1.
	k := len(points)
	columns, b := make([][]linear.Entry, k+1), make([]big.Int, k+1)
	for j, p := range points {
		for i, q := range points {
			columns[j] = append(columns[j], linear.Entry{Row: i, Coef: linear.Dot(p.Num, q.Num)})
		}
		columns[j] = append(columns[j], linear.Entry{Row: k, Coef: p.Den})
		columns[k] = append(columns[k], linear.Entry{Row: j, Coef: p.Den})
	}
	b[k].SetInt64(1)
	w, err := exact.SolveSystem(ctx, columns, b)
	if err != nil {
		return nil, err
	}
	for j, p := range points {
		w.Num[j].Mul(&w.Num[j], p.Den)
	}
	return w.Rats()[:k], nil
}
