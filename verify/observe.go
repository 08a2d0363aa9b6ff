package verify

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

// Blocks become verdicts in three stages: a meter measures each step into a row,
// a ledger adds the running sums, and the judge applies the claims to each
// window of rows.

// Steps returns the number of steps observed.
func (v *Verifier) Steps() int64 { return v.steps }

// Observe implements core.Observer. Blocks may have any number of steps, and
// must come in order from step 0.
func (v *Verifier) Observe(b *core.Block) error {
	if err := v.checkBlock(b); err != nil {
		return err
	}
	var stretches [2]stretch
	for p := range v.players {
		stretches[p] = stretch{played: b.Played[p], secondary: b.Secondary[p]}
		if v.game != nil {
			stretches[p].opponent = b.Played[1-p]
		} else {
			stretches[p].utility = b.Utility[p]
		}
	}
	if !v.begun {
		v.begin(&stretches)
	}
	if v.joint != nil {
		v.joint.observe(b)
	}
	v.reserve(b.Steps)
	for done := 0; done < b.Steps; {
		count := min(b.Steps-done, batch-int(v.steps%batch))
		var rows [2][]row
		for p := range v.players {
			rows[p] = v.sheets[p].extend(count)
			v.meters[p].measure(rows[p], stretches[p].from(done))
			if v.mutation.tamper != nil {
				v.mutation.tamper(rows[p])
			}
			v.ledgers[p].accumulate(rows[p])
		}
		done += count
		v.enter(rows)
	}
	return nil
}

// enter completes the rows that were added to the sheets, and judges a window
// once it is full.
func (v *Verifier) enter(rows [2][]row) {
	x, y := rows[game.X], rows[game.Y]
	for k := range y {
		gap := larger(x[k][colGap], y[k][colGap])
		v.leastGap = smaller(v.leastGap, gap)
		x[k][colLeastGap] = v.leastGap
		if v.gaps != nil {
			v.gaps.add(gap)
		}
	}
	v.steps += int64(len(x))
	for p := range v.players {
		v.sheets[p].summarize()
		if v.steps%window == 0 {
			v.meters[p].closeWindow()
		}
	}
	if v.steps%window == 0 {
		v.judge.window(v.sheets)
	}
}

// spareSheets saves short runs most of their memory.
var spareSheets = sync.Pool{New: func() any { return new([2]sheet) }}

// reserve makes room for more steps.
func (v *Verifier) reserve(steps int) {
	if v.sheets == nil {
		v.sheets = spareSheets.Get().(*[2]sheet)
	}
	for p := range v.players {
		v.sheets[p].reserve(steps)
	}
}

// flush judges the steps that have been measured.
func (v *Verifier) flush() {
	if v.sheets != nil {
		v.judge.window(v.sheets)
		spareSheets.Put(v.sheets)
		v.sheets = nil
	}
}

func (v *Verifier) checkBlock(b *core.Block) error {
	if b.Before != v.steps || b.Steps < 0 {
		return fmt.Errorf("a block of %d steps follows step %d, but %d steps were observed", b.Steps, b.Before, v.steps)
	}
	for p := range v.players {
		player := &v.players[p]
		fits := func(s core.Series) bool { return s.Dim == player.Set.Dim && len(s.Data) >= (b.Steps+1)*s.Dim }
		shown := b.Secondary[p].Dim > 0
		if v.begun {
			shown = player.hasSecondary && !player.rebuilt
		}
		if !fits(b.Played[p]) || shown && !fits(b.Secondary[p]) {
			return fmt.Errorf("a block lacks %d iterates of length %d for %v", b.Steps+1, player.Set.Dim, player.Player)
		}
	}
	return nil
}

// begin takes in step 0, which tells what kind of learner this is.
func (v *Verifier) begin(stretches *[2]stretch) {
	v.begun, v.errorsGrow = true, v.options.InputError != nil
	for p := range v.players {
		player, s := &v.players[p], &stretches[p]
		start := s.played.Row(0)
		player.rebuilt = s.secondary.Dim == 0 && !v.setup.Algorithm.Control
		player.hasSecondary = s.secondary.Dim > 0 || player.rebuilt
		if s.secondary.Dim > 0 {
			start = s.secondary.Row(0)
		}
		player.startOffset = math.Sqrt(player.squaredDistance(start, s.played.Row(0)))
		player.reach = within(max(player.Regularizer.Range(start), 0), v.reachError(player, start))
		v.errorsGrow = v.errorsGrow || player.rebuilt
	}
	audits := v.assign()
	for p := range v.players {
		player, m := &v.players[p], &v.meters[p]
		*m = newMeter(player, v.game)
		m.plain = v.game != nil && !v.game.IsTree() && v.setup.Algorithm.Regularizer == nil && stretches[p].secondary.Dim > 0
		if audits&auditUpdate != 0 && !m.plain {
			m.auditor = newAuditor(player, v.options.InputError == nil && !player.rebuilt && v.precision() == ulp)
		}
		if player.rebuilt {
			m.rebuild = newRebuilder(player.Regularizer, stretches[p].played.Row(0))
		}
		v.ledgers[p].topUtility = m.begin(&stretches[p])
	}
	if audits&auditJoint != 0 {
		v.joint = newJoint(v.game)
	}
}

// assign gives the judge its tasks, and returns the audits that they need.
func (v *Verifier) assign() (audits audit) {
	j := &v.judge
	j.tasks = make([]task, 0, 8*len(v.tallies))
	for i := range v.tallies {
		t := &v.tallies[i]
		if t.inapplicable == "" && t.claim.Needs&Secondary != 0 && slices.ContainsFunc(v.players, func(p player) bool { return !p.hasSecondary }) {
			t.inapplicable = lacksSecondary
		}
		if t.inapplicable != "" {
			continue
		}
		audits |= t.claim.audits
		if !t.claim.Final {
			for role := range j.roles(t.claim) {
				j.tasks = append(j.tasks, task{t, role})
			}
		} else if v.gaps == nil && v.game != nil && t.claim.audits == 0 {
			x, y := &v.players[game.X], &v.players[game.Y]
			v.gaps = newHistogram(max(v.payoffSize, x.diameter*x.utilities.absolute, y.diameter*y.utilities.absolute))
		}
	}
	j.count = len(j.tasks)
	return audits
}
