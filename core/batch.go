package core

import (
	"context"
	"fmt"

	"github.com/omd/omd/core/game"
)

// Job is one run of a batch.
type Job struct {
	Game   *game.Game
	Config Config
}

// Batch plays many runs in step, on the calling goroutine. Small matrix games
// of one shape share vectors, one game to a lane, so give it a multiple of
// eight of them. A job's result does not depend on the other jobs, and equals
// that of a Run on the Kernel that the result records.
type Batch struct{ runs []*Run }

// NewBatch returns the jobs at step 0.
func NewBatch(jobs []Job) (*Batch, error) {
	b := new(Batch)
	for i, job := range jobs {
		run, err := NewRun(job.Game, job.Config)
		if err != nil {
			return nil, fmt.Errorf("job %d: %w", i, err)
		}
		b.runs = append(b.runs, run)
	}
	return b, nil
}

// Advance plays more steps of every job. If the context ends, the jobs stop at
// different steps.
func (b *Batch) Advance(ctx context.Context, steps int64) error {
	for _, run := range b.runs {
		if err := run.Advance(ctx, steps); err != nil {
			return err
		}
	}
	return nil
}

// Result sums up the steps that job i has played.
func (b *Batch) Result(i int) Result { return b.runs[i].Result() }
