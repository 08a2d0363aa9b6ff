package lp

import (
	"math/big"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/lp/internal/linear"
)

// addStrategy adds p's strategy as columns, with the rows that keep it in its
// space, and returns the first column.
func addStrategy(program *linear.Program, p game.Player, s *game.Space) (first int) {
	first = len(program.Cols)
	for i := range s.Dim {
		program.AddColumn(linear.Column{Name: strategyName(p, i), Size: 1})
	}
	x := program.Cols[first:]
	addFlow := func(k, from, to int, total int64) int {
		row := program.AddRow(linear.Row{Name: named("flow", p, k, 0), Equal: true, Limit: big.NewRat(total, 1), Unit: one})
		for i := from; i < to; i++ {
			x[i].Set(row, one)
		}
		program.Start.Rows, program.Start.Cols = append(program.Start.Rows, row), append(program.Start.Cols, first+from)
		return row
	}
	if s.IsSimplex() {
		addFlow(0, 0, s.Dim, 1)
		return first
	}
	addFlow(0, 0, 1, 1)
	for k, h := range s.Infosets {
		x[h.Parent].Set(addFlow(k+1, h.First, h.End, 0), minusOne)
	}
	return first
}

// addReplies adds what p can earn against the opponent's strategy, whose first
// column is against: a variable for the whole game, which it returns, and one
// for each infoset. It also returns the first of the rows, one for each of p's
// sequences, that hold these variables above what the sequence earns. A row's
// slack is the sequence's regret.
func (t *payoffs) addReplies(program *linear.Program, p game.Player, against int) (whole, firstRow int) {
	s, size, minusDen := t.spaces[p], t.safely(t.reach(p)), negated(t.den)
	firstRow = len(program.Rows)
	for i := range s.Dim {
		program.AddRow(linear.Row{Name: named("reply", p, i+1, 0), Unit: t.den})
	}
	for k := range t.of[p] {
		at := t.cell(k)
		program.Cols[against+at[p.Other()]].Set(firstRow+at[p], &t.of[p][k])
	}
	addBest := func(k, from, to int) int {
		c := linear.Column{Name: named("best", p, k, 0), Free: true, Size: size}
		for i := from; i < to; i++ {
			c.Set(firstRow+i, minusDen)
		}
		program.Start.Rows, program.Start.Cols = append(program.Start.Rows, firstRow+from), append(program.Start.Cols, len(program.Cols))
		return program.AddColumn(c)
	}
	if s.IsSimplex() {
		return addBest(0, 0, s.Dim), firstRow
	}
	whole = addBest(0, 0, 1)
	for k, h := range s.Infosets {
		col := addBest(k+1, h.First, h.End)
		program.Cols[col].Set(firstRow+h.Parent, t.den)
	}
	return whole, firstRow
}
