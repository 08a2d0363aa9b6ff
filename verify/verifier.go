package verify

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

// Options adjust a verification. The zero value checks all of the paper's
// claims on iterates computed in float64.
type Options struct {
	// Claims replaces the paper's [Claims].
	Claims []Claim
	// InputError is the error of iterates that were rounded on their way here.
	InputError InputError
	// Precision is the spacing of numbers near 1 in the learner's arithmetic:
	// 0x1p-23 for float32. Zero means float64.
	Precision float64
	// Mutation names a bug for [Run] to plant. See [Mutations].
	Mutation string
}

// Verifier judges claims on the blocks that it observes, from any source. It
// reads only the played and secondary iterates. If a learner that claims to be
// OMD shows no secondary sequence, the verifier rebuilds it from x̂⁰ = x⁰ and the
// utilities, and widens its tolerances as the error of that grows.
//
// A Verifier is for one goroutine at a time.
type Verifier struct {
	game     *game.Game // nil against arbitrary utilities
	setup    core.Setup // only its Algorithm, against arbitrary utilities
	options  Options
	mutation Mutation
	exact    bool // see ExactVerifier

	players    []player
	stepErrors [2]stepErrors
	errorsGrow bool
	// L is leastUnit on a simplex. Otherwise it is the largest dual norm that the
	// run has met, if that is more.
	leastUnit  float64
	fixedUnit  bool
	payoffSize float64 // the larger of the players' typical utilities

	steps    int64
	begun    bool
	meters   [2]meter
	ledgers  [2]ledger
	leastGap float64
	sheets   *[2]sheet // nil while no step waits to be judged
	joint    *joint
	gaps     *histogram
	reported *core.Result // what the run says of itself, if known

	tallies []tally
	judge   judge
}

// unitFloor keeps a running L above rounding noise, as a share of the payoffs'
// size. Any upper bound of the utilities serves as L.
const unitFloor = 0x1p-16

// New returns a verifier for self-play with these settings. Ω_R is measured
// from the first x̂ observed, so the seats' starts are not read.
func New(setup core.Setup, options Options) (*Verifier, error) {
	if setup.Game == nil {
		return nil, errors.New("the set-up has no game")
	}
	v := &Verifier{game: setup.Game, setup: setup, options: options}
	v.players = []player{newPlayer(setup.Seats[game.X]), newPlayer(setup.Seats[game.Y])}
	for p := range v.players {
		v.players[p].utilities = v.players[p].boundUtilities(v.game)
	}
	return v, v.prepare()
}

// prepare finishes a verifier whose players are known.
func (v *Verifier) prepare() error {
	if v.options.Mutation != "" {
		return errors.New("only Run can plant a mutation; see also Mutation.Algorithm")
	}
	if precision := v.options.Precision; !(precision == 0 || precision >= ulp && precision < 1) {
		return fmt.Errorf("the precision is %g: it must be from 2⁻⁵² to 1", precision)
	}
	for p := range v.players {
		v.payoffSize = max(v.payoffSize, v.players[p].utilities.typical)
		v.stepErrors[p] = v.players[p].stepErrors(v.precision())
		v.judge.step.sides[p] = Side{step: &v.judge.step, player: &v.players[p], err: &v.judge.errs[p]}
	}
	v.fixedUnit, v.leastUnit = v.game != nil && !v.game.IsTree(), v.payoffSize
	if v.payoffSize == 0 {
		v.fixedUnit, v.leastUnit, v.payoffSize = true, 1, 1
	} else if !v.fixedUnit {
		v.leastUnit *= unitFloor
	}
	v.judge.step.verifier, v.leastGap = v, math.Inf(1)

	claims := v.options.Claims
	if claims == nil {
		claims = paperClaims
	}
	v.tallies = make([]tally, len(claims))
	for i := range claims {
		c := &claims[i]
		if c.ID == "" || c.Check == nil {
			return fmt.Errorf("claim %d needs an ID and a Check", i+1)
		}
		v.tallies[i] = newTally(c)
		v.tallies[i].inapplicable = v.excludes(c)
	}
	return nil
}

const (
	lacksSecondary = "the learner has no secondary sequence x̂"
	lacksGame      = "the utilities do not come from self-play"
)

// excludes returns why a claim does not apply, if that is known before step 0.
func (v *Verifier) excludes(c *Claim) string {
	switch {
	case c.Needs&OMD != 0 && v.setup.Algorithm.Control:
		return v.setup.Algorithm.Name + " is not optimistic mirror descent"
	case c.Needs&SelfPlay != 0 && v.game == nil:
		return lacksGame
	case c.Needs&Smooth != 0 && slices.ContainsFunc(v.players, func(p player) bool { return !p.smooth() }):
		return "the regularizer of " + v.setup.Algorithm.Name + " is not smooth"
	}
	return ""
}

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
