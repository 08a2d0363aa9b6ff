package sweep

import (
	"context"

	"github.com/omd/omd/core"
	"github.com/omd/omd/verify"
)

// Statuses lists the verdicts that a claim's column can hold.
var Statuses = []verify.Status{verify.Holds, verify.Violated, verify.Inconclusive, verify.Vacuous, verify.Inapplicable}

// checkedRun is a batch of one job, with a verifier watching.
type checkedRun struct {
	run      *core.Run
	verifier *verify.Verifier
}

func newCheckedRun(job core.Job) (*checkedRun, error) {
	run, err := core.NewRun(job.Game, job.Config)
	if err != nil {
		return nil, err
	}
	verifier, err := verify.New(run.Setup(), verify.Options{})
	return &checkedRun{run, verifier}, err
}

func (c *checkedRun) Advance(ctx context.Context, steps int64) error {
	return c.run.Advance(ctx, steps, c.verifier)
}

func (c *checkedRun) Gaps(int) (cce, nash float64) {
	r := c.run.Result()
	return r.CCEGap, r.NashGap
}

func (c *checkedRun) Result(int) core.Result { return c.run.Result() }
