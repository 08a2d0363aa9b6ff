package verify

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

// meter measures one player's steps from the iterates.
type meter struct {
	*player
	game *game.Game // nil against arbitrary utilities
	// plain is OGD's geometry on a simplex, which has a fused loop.
	plain bool

	u, before []float64 // uᵗ and uᵗ⁻¹
	utilities []float64 // of several steps, in the fused loops
	scratch   []float64
	// Sums of the utilities, and then of the payoffs: over whole windows, as
	// totals and as their values, and over the current one.
	totals        []total
	base, pending []float64

	auditor *auditor // nil unless OMD's definition is checked
	rebuild *rebuilder
}

// stretch is consecutive steps of one player, by rows, after the step before.
type stretch struct{ played, secondary, opponent, utility core.Series }

// from drops the first k rows.
func (s stretch) from(k int) stretch {
	for _, series := range [...]*core.Series{&s.played, &s.secondary, &s.opponent, &s.utility} {
		series.Data = series.Data[k*series.Dim:]
	}
	return s
}

func newMeter(p *player, g *game.Game) meter {
	n := p.Set.Dim
	memory := make([]float64, 5*n+2)
	take := func(size int) (part []float64) {
		part, memory = memory[:size:size], memory[size:]
		return part
	}
	return meter{
		player: p, game: g, totals: make([]total, n+1),
		u: take(n), before: take(n), scratch: take(n), base: take(n + 1), pending: take(n + 1),
	}
}

// begin takes in step 0, and returns the squared dual norm of u⁰.
func (m *meter) begin(s *stretch) float64 {
	m.utility(s, 0)
	return square(m.norm.Dual(m.u))
}

// utility moves on to the utility of row k.
func (m *meter) utility(s *stretch, k int) {
	m.u, m.before = m.before, m.u
	if m.game == nil {
		copy(m.u, s.utility.Row(k))
		return
	}
	m.game.Utility(m.Player, m.u, s.opponent.Row(k))
}

// measure fills the rows from the steps after the stretch's first. In the
// monotone columns it leaves each step's own term, for a ledger.
func (m *meter) measure(rows []row, s stretch) {
	if m.plain {
		m.measurePlain(rows, s)
	} else {
		m.measureAny(rows, &s)
	}
}

func (m *meter) measureAny(rows []row, s *stretch) {
	n := m.Set.Dim
	for k := range rows {
		r, x := &rows[k], s.played.Row(k+1)
		m.utility(s, k+1)
		*r = row{colMove: m.squaredDistance(x, s.played.Row(k))}
		if m.hasSecondary {
			centre, next := m.secondaries(s, k+1)
			r[colLead], r[colLag] = m.squaredDistance(x, centre), m.squaredDistance(x, next)
			r[colSecondaryMove] = m.squaredDistance(next, centre)
			if m.auditor != nil {
				m.auditor.audit(r, x, centre, next, m.before, m.u)
			}
		}
		r[colVariation] = square(m.norm.Dual(floats.SubTo(m.scratch, m.u, m.before)))
		r[colTopUtility] = square(m.norm.Dual(m.u))

		earned := floats.Dot(x, m.u)
		r[colGap] = m.Set.BestValue(m.u, m.scratch) - earned
		floats.Add(m.pending[:n], m.u)
		m.pending[n] += earned
		floats.AddTo(m.scratch, m.base[:n], m.pending[:n])
		r[colRegret] = m.Set.BestValue(m.scratch, m.scratch) - (m.base[n] + m.pending[n])
	}
}

// secondaries returns x̂ in rows k−1 and k.
func (m *meter) secondaries(s *stretch, k int) (centre, next []float64) {
	if m.rebuild != nil {
		return m.rebuild.advance(m.u, m.Eta)
	}
	return s.secondary.Row(k - 1), s.secondary.Row(k)
}

func (p *player) squaredDistance(a, b []float64) (sum float64) {
	b = b[:len(a)]
	switch {
	case p.norm.L1:
		return square(floats.Distance(a, b, 1))
	case p.norm.Weights == nil:
		for i, v := range a {
			sum += square(v - b[i])
		}
	default:
		for i, w := range p.norm.Weights[:len(a)] {
			sum += w * square(a[i]-b[i])
		}
	}
	return sum
}

func square(v float64) float64 { return v * v }

// closeWindow adds the window's sums to the totals.
func (m *meter) closeWindow() {
	for i := range m.totals {
		m.totals[i].add(m.pending[i])
		m.base[i], m.pending[i] = m.totals[i].value(), 0
	}
}

// rebuilder supplies the secondary sequence of a learner that shows none.
type rebuilder struct {
	prox                 core.Prox
	centre, next, mirror []float64
}

func newRebuilder(r core.Regularizer, start []float64) *rebuilder {
	b := &rebuilder{r.NewProx(), slices.Clone(start), slices.Clone(start), make([]float64, len(start))}
	r.Mirror(b.mirror, start)
	return b
}

func (b *rebuilder) advance(u []float64, eta float64) (centre, next []float64) {
	b.centre, b.next = b.next, b.centre
	b.prox(b.next, b.mirror, b.mirror, u, eta)
	return b.centre, b.next
}
