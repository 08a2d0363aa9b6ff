package hull

import (
	"cmp"
	"math/big"
	"slices"
)

// Polygon is the convex hull of integer points in the plane.
type Polygon struct {
	x, y []big.Int
	// Chains are the indices of the corners along its bottom, from left to right,
	// and along its top, from right to left.
	Chains [2][]int
}

// NewPolygon finds the hull of the points (x[k], y[k]) by Andrew's monotone chain.
func NewPolygon(x, y []big.Int) *Polygon {
	p := &Polygon{x: x, y: y}
	order := make([]int, len(x))
	for k := range order {
		order[k] = k
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(x[a].Cmp(&x[b]), y[a].Cmp(&y[b])) })
	for side := range p.Chains {
		var chain []int
		for _, k := range order {
			for len(chain) >= 2 && !p.turnsLeft(chain[len(chain)-2], chain[len(chain)-1], k) {
				chain = chain[:len(chain)-1]
			}
			chain = append(chain, k)
		}
		p.Chains[side] = chain
		slices.Reverse(order)
	}
	return p
}

func (p *Polygon) turnsLeft(a, b, c int) bool {
	var bx, by, cx, cy big.Int
	bx.Mul(bx.Sub(&p.x[b], &p.x[a]), cy.Sub(&p.y[c], &p.y[a]))
	by.Mul(by.Sub(&p.y[b], &p.y[a]), cx.Sub(&p.x[c], &p.x[a]))
	return bx.Cmp(&by) > 0
}

// Slice returns the least and the greatest y of the polygon at x, or nils if it
// has no point there.
func (p *Polygon) Slice(x *big.Rat) (low, high *big.Rat) {
	include := func(y *big.Rat) {
		if low == nil || y.Cmp(low) < 0 {
			low = y
		}
		if high == nil || y.Cmp(high) > 0 {
			high = y
		}
	}
	rat := func(v *big.Int) *big.Rat { return new(big.Rat).SetInt(v) }
	for _, chain := range p.Chains {
		for t, b := range chain {
			a := chain[max(t-1, 0)]
			toA, toB := new(big.Rat).Sub(rat(&p.x[a]), x), new(big.Rat).Sub(rat(&p.x[b]), x)
			switch {
			case toB.Sign() == 0:
				include(rat(&p.y[b]))
			case toA.Sign() == -toB.Sign():
				y := new(big.Rat).Mul(toB, rat(&p.y[a]))
				y.Sub(y, new(big.Rat).Mul(toA, rat(&p.y[b])))
				include(y.Quo(y, toB.Sub(toB, toA)))
			}
		}
	}
	return low, high
}
