package trajectory

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/verify/trajectory/internal/store"
)

// blocks is the file as a verify.Source. The observer may return store.Stop.
func (j *job) blocks(ctx context.Context, steps int64, observer core.Observer) error {
	n, m := j.setup.Game.Dims()
	b, capacity := core.NewBlock([2]int{n, m}, [2]bool{j.file.HasSecondary(game.X), j.file.HasSecondary(game.Y)})
	series := [...]*core.Series{&b.Played[game.X], &b.Played[game.Y], &b.Secondary[game.X], &b.Secondary[game.Y]}
	err := j.file.Each(ctx, func(t int64, row *store.Row) error {
		b.Steps = int(t - b.Before)
		for s := range row {
			copy(series[s].Row(b.Steps), row[s])
		}
		if t == steps {
			return store.Stop
		}
		if b.Steps < capacity {
			return nil
		}
		err := observer.Observe(b)
		for _, s := range series {
			copy(s.Row(0), s.Row(b.Steps))
		}
		b.Before, b.Steps = t, 0
		return err
	})
	if err == nil && b.Steps > 0 {
		err = observer.Observe(b)
	}
	if errors.Is(err, store.Stop) {
		return nil
	}
	return err
}

// show gives the file to observers, with the utilities that a run would.
func (j *job) show(ctx context.Context, observers []core.Observer) error {
	if len(observers) == 0 {
		return nil
	}
	return j.blocks(ctx, math.MaxInt64, core.ObserverFunc(func(b *core.Block) (err error) {
		for _, p := range game.Players {
			for k := range b.Steps + 1 {
				j.setup.Game.Utility(p, b.Utility[p].Row(k), b.Played[p.Other()].Row(k))
			}
		}
		for _, o := range observers {
			err = errors.Join(err, o.Observe(b))
		}
		return err
	}))
}

// averager keeps the last strategies and the sums of all, a block at a time.
type averager struct{ last, sum, part [2][]float64 }

func newAverager(g *game.Game) *averager {
	a := new(averager)
	for _, p := range game.Players {
		n := g.Space(p).Dim
		a.last[p], a.sum[p], a.part[p] = make([]float64, n), make([]float64, n), make([]float64, n)
	}
	return a
}

func (a *averager) observe(b *core.Block) {
	for p, part := range a.part {
		clear(part)
		for k := 1; k <= b.Steps; k++ {
			for i, v := range b.Played[p].Row(k) {
				part[i] += v
			}
		}
		floats.Add(a.sum[p], part)
		copy(a.last[p], b.Played[p].Row(b.Steps))
	}
}

func (a *averager) average(steps int64) (average [2][]float64) {
	for p, sum := range a.sum {
		average[p] = floats.ScaleTo(make([]float64, len(sum)), 1/float64(steps), sum)
	}
	return average
}
