package trajectory

import (
	"fmt"
	"math"
	"slices"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/verify"
)

// WrongStep is a step that is not OMD's update.
type WrongStep struct {
	Step   int64 `json:"step"`
	Player int   `json:"player"` // 1 or 2
	// Series is "x", "y", "xhat" or "yhat". Found is its row in the file, and
	// Expected is OMD's step from the rows before.
	Series   string    `json:"series"`
	Found    []float64 `json:"found"`
	Expected []float64 `json:"expected"`
	Distance float64   `json:"distance"` // in the learner's norm
}

func (d *diagnosis) plain(m *model, p game.Player) *candidate {
	return d.newCandidate(m, p, d.starts[0], nil, m.Seats[p].Eta)
}

// plainMisfit follows the file with OMD until it is more than limit tolerances
// off, and returns the player who fared worse.
func (d *diagnosis) plainMisfit(m *model, limit float64) (*candidate, error) {
	x, y := d.plain(m, game.X), d.plain(m, game.Y)
	err := d.check(limit, x, y)
	if x.worst <= limit && y.worst > x.worst {
		return y, err
	}
	return x, err
}

// sharpen judges the update by its distance from OMD's step. The optimality
// condition needs no projection, but magnifies a file's rounding several times.
func (d *diagnosis) sharpen(update *verify.Verdict) error {
	const margin = 2
	c, err := d.plainMisfit(d.models[0], margin)
	if step := int64(c.steps); err == nil && c.worst > margin && c.worst < math.Inf(1) && (update.Status != verify.Violated || step < update.Step) {
		update.Status, update.Reason, update.Recheck = verify.Violated, "", nil
		update.Step, update.Player, update.Part = step, int(c.player)+1, "distance from the prox step"
		update.Left, update.Right, update.Tolerance = c.worst*c.tolerance, 0, margin*c.tolerance
	}
	return err
}

func unusual(update verify.Verdict) bool { return update.Reason == verify.UnusualResidual }

// doubt turns an update that holds into one that is inconclusive.
func doubt(update *verify.Verdict, reason string) {
	update.Status, update.Reason, update.Step, update.Player, update.Part = verify.Inconclusive, reason, 0, 0, ""
	update.Left, update.Right, update.Tolerance = math.NaN(), math.NaN(), math.NaN()
}

// describe sets the file's step beside OMD's.
func (d *diagnosis) describe(t int64, p game.Player) (*WrongStep, error) {
	c := d.plain(d.models[0], p)
	var wrong *WrongStep
	err := d.followFile([]*candidate{c}, func(now int64) bool {
		if now == t {
			k := 0
			if c.distance(1) > 8*c.distance(0) {
				k = 1
			}
			name := [...]string{"x", "y", "xhat", "yhat"}[2*k+int(p)]
			wrong = &WrongStep{t, int(p) + 1, name, slices.Clone(c.found[k]), slices.Clone(c.expected[k]), c.distance(k)}
		}
		return now < t
	})
	return wrong, err
}

// inexact returns the cause of a file that is OMD to fewer digits than it shows.
func (d *diagnosis) inexact(rounding Rounding) ([]Cause, error) {
	// Variants differ from OMD by about the square of a step, so stay well below.
	m := d.models[0]
	stride := min(m.Seats[game.X].Eta, m.Seats[game.Y].Eta) * m.gain
	rounding.Absolute = min(1e-5, 1e-3*stride*stride)
	c, err := d.plainMisfit(newModel(d.setup, rounding, &d.first), 1)
	if err != nil || c.worst > 1 {
		return nil, err
	}
	needed := math.Pow10(int(math.Ceil(math.Log10(c.worst * rounding.Absolute))))
	text := fmt.Sprintf("small errors, as from float32, an iterative projection or a slight bug: it is OMD if each entry may be off by %g (--rounding)", needed)
	return []Cause{{ID: inexactID, Text: text}}, nil
}
