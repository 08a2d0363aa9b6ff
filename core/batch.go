package core

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/internal/kernel"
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
type Batch struct {
	members []member
	drivers []*driver
}

type member struct {
	setup    Setup
	trackGap bool
	driver   *driver
	lane     int
}

// NewBatch returns the jobs at step 0.
func NewBatch(jobs []Job) (*Batch, error) { return newBatch(jobs, 0) }

// newBatch numbers the jobs from first in its errors.
func newBatch(jobs []Job, first int) (*Batch, error) {
	b := &Batch{members: make([]member, len(jobs))}
	var waiting []*member
	for i, job := range jobs {
		m := &b.members[i]
		var err error
		if m.setup, err = newSetup(job.Game, job.Config, kernel.MaxLaneActions); err == nil && !m.setup.path.lanes {
			m.driver, err = driveAlone(&m.setup, job.Config)
			b.drivers = append(b.drivers, m.driver)
		}
		if err != nil {
			return nil, fmt.Errorf("job %d: %w", first+i, err)
		}
		if m.trackGap = job.Config.TrackLeastGap; m.driver == nil {
			waiting = append(waiting, m)
		}
	}
	for len(waiting) > 0 {
		waiting = b.fillLanes(waiting)
	}
	return b, nil
}

// fillLanes seats the first member and those like it on one engine, and returns
// the members still waiting.
func (b *Batch) fillLanes(waiting []*member) []*member {
	lead := &waiting[0].setup
	isa := lead.path.isa
	n, m := lead.Game.Dims()
	games := make([]kernel.Seating, 0, isa.Width())
	// Members of one shape usually come together; look no further than that.
	for _, next := range waiting[:min(len(waiting), isa.Width())] {
		if rows, cols := next.setup.Game.Dims(); rows != n || cols != m || next.setup.path.isa != isa {
			break
		}
		games = append(games, next.setup.seating())
	}
	driver := driveLanes(isa, games)
	b.drivers = append(b.drivers, driver)
	for lane := range games {
		waiting[lane].driver, waiting[lane].lane = driver, lane
	}
	return waiting[len(games):]
}

// Advance plays more steps of every job. If the context ends, the jobs stop at
// different steps.
func (b *Batch) Advance(ctx context.Context, steps int64) error {
	for _, d := range b.drivers {
		if err := d.advance(ctx, steps, nil); err != nil {
			return err
		}
	}
	return nil
}

// Result sums up the steps that job i has played.
func (b *Batch) Result(i int) Result {
	m := &b.members[i]
	return m.driver.result(m.lane, &m.setup, m.trackGap, m.driver.resultMemory())
}

// Gaps returns the CCEGap and NashGap of Result(i), without allocating for each.
func (b *Batch) Gaps(i int) (cce, nash float64) {
	m := &b.members[i]
	if m.driver.scratch == nil {
		m.driver.scratch = m.driver.resultMemory()
	}
	r := m.driver.result(m.lane, &m.setup, false, m.driver.scratch)
	return r.CCEGap, r.NashGap
}

// PlayBatch plays every job for the given number of steps, on all cores.
func PlayBatch(ctx context.Context, jobs []Job, steps int64) ([]Result, error) {
	cores := runtime.GOMAXPROCS(0)
	// Several whole vectors at a time, unless that would leave cores idle.
	size := min(64, max(1, len(jobs)/(4*cores)))
	if size > 1 {
		size = (size + 7) / 8 * 8
	}
	results := make([]Result, len(jobs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cores)
	for first := 0; first < len(jobs); first += size {
		group.Go(func() error {
			share := slices.Clone(jobs[first:min(first+size, len(jobs))])
			for i := range share {
				share[i].Config.Threads = max(1, cores/len(jobs))
			}
			batch, err := newBatch(share, first)
			if err != nil {
				return err
			}
			err = batch.Advance(ctx, steps)
			for i := range share {
				results[first+i] = batch.Result(i)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}
