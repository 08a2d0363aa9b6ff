package verify

import (
	"math"
	"slices"
)

// This file is measureAny and the audit again, for the Euclidean regularizer on
// a simplex, where long runs spend most of their time. Each loop runs over the
// coordinates of many steps at once, since a small game has too few to repay a
// loop of their own.

const (
	// inlineCells is the size of game up to which a call for each column of the
	// matrix would cost more than its arithmetic.
	inlineCells = 64
	// fusedFloats limits the coordinates that the loops take at once.
	fusedFloats = 1024
)

func (m *meter) measurePlain(rows []row, s stretch) {
	n := m.Set.Dim
	for part := range slices.Chunk(rows, max(1, fusedFloats/n)) {
		size := len(part) * n
		m.utilities = slices.Grow(m.utilities[:0], size+n)[:size+n]
		copy(m.utilities, m.u)
		before, u := m.utilities[:size], m.utilities[n:]
		m.fillUtilities(u, s.opponent.Data[s.opponent.Dim:])
		copy(m.u, m.utilities[size:])

		last, x := s.played.Data[:size], s.played.Data[n:size+n]
		centre, next := s.secondary.Data[:size], s.secondary.Data[n:size+n]
		measureMoves(part, n, x, last, next, u, before)
		m.measureRegrets(part, x, u)
		auditPlain(part, n, x, centre, before, m.Eta, colLead, colPlayedResidual)
		auditPlain(part, n, next, centre, u, m.Eta, colSecondaryMove, colSecondaryResidual)
		s = s.from(len(part))
	}
}

// fillUtilities fills u from as many of the opponent's strategies as it holds.
func (m *meter) fillUtilities(u, opponent []float64) {
	table := m.game.Table(m.Player)
	n, other := table.Own, table.Other
	if n*other > inlineCells {
		for ; len(u) > 0; u, opponent = u[n:], opponent[other:] {
			m.game.Utility(m.Player, u[:n], opponent[:other])
		}
		return
	}
	clear(u)
	opponent = opponent[:len(u)/n*other]
	for i := range n {
		for j := 0; j < other; j += 3 {
			// Columns past the last have a payoff of zero, and reread the first.
			var payoff [3]float64
			var at [3]int
			for c := j; c < min(j+3, other); c++ {
				payoff[c-j], at[c-j] = table.Against(c)[i], c
			}
			addThree(u[i:], n, opponent, other, payoff[0], payoff[1], payoff[2], at[0], at[1], at[2])
		}
	}
}

// addThree adds to every n-th entry of u three weighted entries of a row of y.
func addThree(u []float64, n int, y []float64, width int, a, b, c float64, i, j, k int) {
	for at, row := uint(0), 0; at < uint(len(u)); at, row = at+uint(n), row+width {
		u[at] += a*y[row+i] + b*y[row+j] + c*y[row+k]
	}
}

func measureMoves(rows []row, n int, x, last, next, u, before []float64) {
	last, next, u, before = last[:len(x)], next[:len(x)], u[:len(x)], before[:len(x)]
	var move, lag, variation float64
	k, left := 0, n
	for i, v := range x {
		move += square(v - last[i])
		lag += square(v - next[i])
		variation += square(u[i] - before[i])
		if left--; left == 0 {
			r := &rows[k]
			r[colMove], r[colLag], r[colVariation] = move, lag, variation
			r[colTopUtility], r[colInfeasible], r[colProxResidual] = 0, 0, 0
			move, lag, variation, k, left = 0, 0, 0, k+1, n
		}
	}
}

func (m *meter) measureRegrets(rows []row, x, u []float64) {
	n, u := m.Set.Dim, u[:len(x)]
	base, pending := m.base[:n], m.pending[:n]
	earnedBefore, earnedSince := m.base[n], m.pending[n]
	for k := range rows {
		x, u := x[k*n:][:len(base)], u[k*n:][:len(base)]
		earned, best, bestSum := 0.0, math.Inf(-1), math.Inf(-1)
		for i, v := range u {
			earned += x[i] * v
			sum := pending[i] + v
			pending[i] = sum
			best, bestSum = larger(best, v), larger(bestSum, base[i]+sum)
		}
		earnedSince += earned
		rows[k][colGap], rows[k][colRegret] = best-earned, bestSum-(earnedBefore+earnedSince)
	}
	m.pending[n] = earnedSince
}

// auditPlain judges each x as the projection of centre + eta·u on the simplex.
// It sets the columns of ‖x − centre‖² and of optimality, and adds to that of
// feasibility.
func auditPlain(rows []row, n int, x, centre, u []float64, eta float64, distance, optimality column) {
	centre, u = centre[:len(x)], u[:len(x)]
	_, _ = rows[0][distance], rows[0][optimality]
	var squared, mass, dot, least float64
	best, k, left := math.Inf(1), 0, n // the slope is negated, as min is cheaper than max
	for i, v := range x {
		step := v - centre[i]
		slope := step - eta*u[i]
		squared += step * step
		dot += v * slope
		mass += v
		best, least = min(best, slope), smaller(least, v)
		if left--; left == 0 {
			r := &rows[k]
			r[distance], r[optimality] = squared, dot-best
			r[colInfeasible] = max(r[colInfeasible], larger(math.Abs(mass-1), -least))
			squared, mass, dot, least, best, k, left = 0, 0, 0, 0, math.Inf(1), k+1, n
		}
	}
}
