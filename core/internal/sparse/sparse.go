// Package sparse multiplies a tree's payoff matrices by strategies.
package sparse

import (
	"slices"

	"github.com/omd/omd/core/game"
)

// width is the number of rows that are summed together. A tree's rows are
// short, so one row at a time would wait on each addition and each loop's end.
const width = 4

// window is how many rows are sorted by length together: enough to make loops
// predictable, and few enough to keep the accesses of a large tree local.
const window = 2048

// Matrix is one player's payoffs, with a row for each of their own sequences, in
// the sliced ELLPACK format. It is read-only.
type Matrix struct {
	bands []band
	terms []term
}

// band is rows of about one length. The shorter ones are padded with zeros.
type band struct {
	rows   [width]int32
	length int32
}

// term is the next entry of each row of a band.
type term struct {
	cols   [width]int32
	values [width]float64
}

// New returns the matrix whose product is g.Utility for p, bit for bit.
func New(g *game.Game, p game.Player) *Matrix {
	lengths := make([]int32, g.Space(p).Dim)
	each(g, p, func(row, _ int, _ float64) { lengths[row]++ })

	m := new(Matrix)
	// next is where a row's next entry goes: width times the term, plus the lane.
	next, terms := make([]int, len(lengths)), 0
	var rows []int32
	for start := 0; start < len(lengths); start += window {
		rows = rows[:0]
		for row := start; row < min(start+window, len(lengths)); row++ {
			if lengths[row] > 0 {
				rows = append(rows, int32(row))
			}
		}
		slices.SortStableFunc(rows, func(a, b int32) int { return int(lengths[b] - lengths[a]) })
		for group := range slices.Chunk(rows, width) {
			// A spare lane writes its zero to the first row, before that row's own lane does.
			b := band{[width]int32{group[0], group[0], group[0], group[0]}, lengths[group[0]]}
			for lane, row := range group {
				b.rows[lane], next[row] = row, width*terms+lane
			}
			m.bands, terms = append(m.bands, b), terms+int(b.length)
		}
	}
	m.terms = make([]term, terms)
	each(g, p, func(row, col int, value float64) {
		t, lane := &m.terms[next[row]/width], next[row]%width
		t.cols[lane], t.values[lane] = int32(col), value
		next[row] += width
	})
	return m
}

// each visits the entries that are not zero, in the order of their columns
// within each row.
func each(g *game.Game, p game.Player, visit func(row, col int, value float64)) {
	for c := range g.Cells() {
		if at := [2]int{c.Row, c.Col}; c.Payoff[p] != 0 {
			visit(at[p], at[p.Other()], c.Payoff[p])
		}
	}
}

// Multiply writes the product with the opponent's strategy to dst.
func (m *Matrix) Multiply(dst, other []float64) {
	clear(dst)
	terms := m.terms
	for k := range m.bands {
		b := &m.bands[k]
		var s0, s1, s2, s3 float64
		for i := range terms[:b.length] {
			t := &terms[i]
			s0 += t.values[0] * other[t.cols[0]]
			s1 += t.values[1] * other[t.cols[1]]
			s2 += t.values[2] * other[t.cols[2]]
			s3 += t.values[3] * other[t.cols[3]]
		}
		terms = terms[b.length:]
		dst[b.rows[3]], dst[b.rows[2]], dst[b.rows[1]], dst[b.rows[0]] = s3, s2, s1, s0
	}
}
