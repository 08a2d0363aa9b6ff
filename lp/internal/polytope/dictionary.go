// Package polytope finds the Nash equilibria of a matrix game as pairs of
// vertices of its best-response polytopes, in integer arithmetic.
//
// With positive payoffs, X's polytope is {x ≥ 0 : Bᵀx ≤ 1} and Y's is
// {y ≥ 0 : Ay ≤ 1}. A point has an action's label if the action is its own and
// unplayed, or the opponent's and a best response. Two points other than the
// origins are an equilibrium when between them they have every label.
package polytope

import (
	"math"
	"math/big"
	"slices"

	"github.com/omd/omd/lp/internal/linear"
)

// dictionary is a basis of {z ≥ 0 : Mz ≤ 1}. Its variables are the coordinates
// and then the slacks. Row r says that
//
//	det·basic[r] + Σ at(r, c)·nonbasic[c] = at(r, len(nonbasic)),
//
// and a last row says the same of Σz. Every entry is a minor of M, so pivoting
// divides exactly. Ties are broken as if the 1s were perturbed by ε, ε², ….
type dictionary struct {
	basic, nonbasic []int
	entries         []big.Int
	det             big.Int
	scratch         [3]big.Int
}

// origin returns the dictionary at z = 0 of the matrix with these rows.
func origin(rows [][]big.Int) *dictionary {
	d := blank(len(rows), len(rows[0]))
	d.det.SetInt64(1)
	for c := range d.nonbasic {
		d.nonbasic[c] = c
		d.at(len(rows), c).SetInt64(-1)
	}
	for r, row := range rows {
		d.basic[r] = len(row) + r
		for c := range row {
			d.at(r, c).Set(&row[c])
		}
		d.value(r).SetInt64(1)
	}
	return d
}

func blank(rows, cols int) *dictionary {
	return &dictionary{basic: make([]int, rows), nonbasic: make([]int, cols), entries: make([]big.Int, (rows+1)*(cols+1))}
}

func (d *dictionary) at(r, c int) *big.Int { return &d.entries[r*(len(d.nonbasic)+1)+c] }

// value returns det times the value of row r's variable.
func (d *dictionary) value(r int) *big.Int { return d.at(r, len(d.nonbasic)) }

// pivotInto writes to next the dictionary in which row r's and column c's
// variables have changed places.
func (d *dictionary) pivotInto(next *dictionary, r, c int) {
	copy(next.basic, d.basic)
	copy(next.nonbasic, d.nonbasic)
	next.basic[r], next.nonbasic[c] = d.nonbasic[c], d.basic[r]
	next.det.Set(d.at(r, c))
	for i := range len(d.basic) + 1 {
		for j := range len(d.nonbasic) + 1 {
			switch entry := next.at(i, j); {
			case i == r && j == c:
				entry.Set(&d.det)
			case i == r:
				entry.Set(d.at(i, j))
			case j == c:
				entry.Neg(d.at(i, j))
			default:
				entry.QuoRem(d.minor(i, j, r, c), &d.det, &d.scratch[2])
			}
		}
	}
}

func (d *dictionary) pivot(r, c int) *dictionary {
	next := blank(len(d.basic), len(d.nonbasic))
	d.pivotInto(next, r, c)
	return next
}

// minor returns at(i, j)·at(r, c) − at(i, c)·at(r, j), until the next call.
func (d *dictionary) minor(i, j, r, c int) *big.Int {
	first := d.scratch[0].Mul(d.at(i, j), d.at(r, c))
	return first.Sub(first, d.scratch[1].Mul(d.at(i, c), d.at(r, j)))
}

// leaving returns the row whose variable first reaches zero as column c's grows.
// There is one, because the polytope is bounded.
func (d *dictionary) leaving(c int) int {
	best, least := -1, 0.0
	for r := range d.basic {
		if d.at(r, c).Sign() <= 0 {
			continue
		}
		// Floating point settles all but near ties and extreme ratios.
		ratio := linear.Quotient(d.value(r), d.at(r, c))
		decided := math.Abs(ratio-least) > 1e-9*(ratio+least)+1e-300
		if best < 0 || decided && ratio < least || !decided && d.before(r, best, c) {
			best, least = r, ratio
		}
	}
	return best
}

// before reports whether row r's perturbed ratio in column c is below row s's.
func (d *dictionary) before(r, s, c int) bool {
	order := d.minor(r, len(d.nonbasic), s, c).Sign()
	for slack := len(d.nonbasic); order == 0; slack++ {
		switch j := slices.Index(d.nonbasic, slack); {
		case j >= 0:
			order = d.minor(r, j, s, c).Sign()
		case d.basic[r] == slack:
			order = 1
		case d.basic[s] == slack:
			order = -1
		}
	}
	return order < 0
}

// strategy returns the present point, scaled to sum to 1.
func (d *dictionary) strategy() linear.Vector {
	z := linear.Zeros(len(d.nonbasic), new(big.Int).Abs(d.value(len(d.basic))))
	for r, v := range d.basic {
		if v < len(z.Num) {
			z.Num[v].Abs(d.value(r))
		}
	}
	return z
}
