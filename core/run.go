package core

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core/game"
)

// Play runs the game for the given number of steps. If the context ends or an
// observer fails, it returns the error beside the result of the steps played.
func Play(ctx context.Context, g *game.Game, c Config, steps int64, observers ...Observer) (Result, error) {
	run, err := NewRun(g, c)
	if err != nil {
		return Result{}, err
	}
	err = run.Advance(ctx, steps, observers...)
	return run.Result(), err
}

// Run is self-play in progress. It is for one goroutine at a time.
type Run struct {
	setup  Setup
	engine *learnerEngine
	steps  int64
	totals [2]compensated

	block    *Block
	capacity int
}

// NewRun returns a run at step 0.
func NewRun(g *game.Game, c Config) (*Run, error) {
	setup, err := NewSetup(g, c)
	if err != nil {
		return nil, err
	}
	engine, err := newLearnerEngine(setup, c)
	if err != nil {
		return nil, err
	}
	return &Run{setup: setup, engine: engine}, nil
}

// Setup returns the run's resolved settings.
func (r *Run) Setup() Setup { return r.setup }

// Steps returns the number of steps played so far.
func (r *Run) Steps() int64 { return r.steps }

// Advance plays more steps, and shows them to the observers. It stops early,
// at a whole step, when the context ends or an observer fails.
func (r *Run) Advance(ctx context.Context, steps int64, observers ...Observer) error {
	if steps < 0 {
		return fmt.Errorf("cannot play %d steps", steps)
	}
	if len(observers) > 0 && r.block == nil {
		n, m := r.setup.Game.Dims()
		r.block, r.capacity = NewBlock([2]int{n, m}, r.engine.hasSecondary())
	}
	for steps > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		count, block := int(min(steps, window-r.steps%window)), (*Block)(nil)
		if len(observers) > 0 {
			count, block = min(count, r.capacity), r.block
			block.Before, block.Steps = r.steps, count
			r.engine.record(block, 0)
		}
		r.engine.advance(count, block)
		r.steps, steps = r.steps+int64(count), steps-int64(count)
		if r.steps%window == 0 {
			for p := range r.totals {
				sums := r.engine.sides[p].sums
				if r.totals[p] == nil {
					r.totals[p] = make(compensated, len(sums))
				}
				r.totals[p].add(sums)
				clear(sums)
			}
		}
		var err error
		for _, o := range observers {
			err = errors.Join(err, o.Observe(block))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Result sums up the steps played so far.
func (r *Run) Result() Result {
	result := Result{Steps: r.steps, Kernel: r.setup.Kernel, CCEGap: math.Inf(-1), NashGap: math.Inf(-1), LeastNashGap: r.engine.leastGap}
	for p, seat := range r.setup.Seats {
		side, dim := &r.engine.sides[p], seat.Set.Dim
		mean := slices.Concat(side.x, side.u, []float64{floats.Dot(side.x, side.u)})
		if r.steps > 0 {
			mean = r.totals[p].mean(side.sums, r.steps)
		}
		result.Eta[p], result.Last[p], result.Average[p] = seat.Eta, slices.Clone(side.x), mean[:dim:dim]
		result.Payoff[p] = mean[2*dim]
		scratch := mean[dim : 2*dim]
		gap := seat.Set.BestValue(scratch, scratch) - result.Payoff[p]
		result.Regret[p], result.CCEGap = gap*float64(r.steps), max(result.CCEGap, gap)
		result.NashGap = max(result.NashGap, seat.Set.BestValue(side.u, scratch)-floats.Dot(side.x, side.u))
	}
	return result
}
