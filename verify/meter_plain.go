package verify

import "math"

// inlineCells is the size of game up to which a call for each column of the
// matrix would cost more than its arithmetic.
const inlineCells = 64

// measurePlain is measureAny and the audit in one pass, for the Euclidean
// regularizer on a simplex. Long runs spend most of their time here.
func (m *meter) measurePlain(rows []row, s *stretch) {
	n, eta := m.Set.Dim, m.Eta
	table := m.game.Table(m.Player)
	base, pending := m.base[:n], m.pending[:n]
	for k := range rows {
		if n*table.Other <= inlineCells {
			m.u, m.before = m.before, m.u
			u, y := m.u, s.opponent.Row(k+1)
			for i := range u {
				sum, at := 0.0, i
				for _, weight := range y {
					sum += weight * table.Data[at]
					at += table.Stride
				}
				u[i] = sum
			}
		} else {
			m.utility(s, k+1)
		}
		r, u, before := &rows[k], m.u[:n], m.before[:n]
		last, x := s.played.Data[k*n:][:n], s.played.Data[(k+1)*n:][:n]
		centre, next := s.secondary.Data[k*n:][:n], s.secondary.Data[(k+1)*n:][:n]

		var move, variation, earned float64
		best, bestSum := math.Inf(-1), math.Inf(-1)
		for i, v := range u {
			move += square(x[i] - last[i])
			variation += square(v - before[i])
			earned += x[i] * v
			pending[i] += v
			best, bestSum = larger(best, v), larger(bestSum, base[i]+pending[i])
		}
		m.pending[n] += earned
		r[colMove], r[colVariation], r[colTopUtility] = move, variation, 0
		r[colGap], r[colRegret] = best-earned, bestSum-(m.base[n]+m.pending[n])

		var offPlayed, offNext, lag float64
		r[colLead], r[colPlayedResidual], offPlayed = auditPlain(x, centre, before, eta)
		r[colSecondaryMove], r[colSecondaryResidual], offNext = auditPlain(next, centre, u, eta)
		for i, v := range x {
			lag += square(v - next[i])
		}
		r[colLag], r[colInfeasible], r[colProxResidual] = lag, offPlayed+offNext, 0
	}
}

// auditPlain returns ‖x − centre‖², and the residuals of optimality and of
// feasibility of x as the projection of centre + eta·u on the simplex.
func auditPlain(x, centre, u []float64, eta float64) (distance, optimality, infeasible float64) {
	centre, u = centre[:len(x)], u[:len(x)]
	var mass, dot, least float64
	best := math.Inf(1) // negated, since min is cheaper than max
	for i, v := range x {
		step := v - centre[i]
		slope := step - eta*u[i]
		distance += step * step
		dot += v * slope
		mass += v
		best, least = min(best, slope), smaller(least, v)
	}
	return distance, dot - best, math.Abs(mass-1) - least
}
