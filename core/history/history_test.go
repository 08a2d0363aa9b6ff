package history_test

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/history"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Each stretch must hold the extremes of a run that is paused at every step.
func TestStretchesCoverEveryStep(t *testing.T) {
	for _, name := range []string{"example", "kuhn"} {
		g := must(catalog.Open(t.Context(), name))
		h, config := history.New(g), core.Config{Start: core.Random, Seed: 1}
		must(core.Play(t.Context(), g, config, 5001, h))
		run := must(core.NewRun(g, config))
		curves := []history.Curve{h.NashGap, h.AverageNashGap, h.CCEGap, h.Regret[0], h.Regret[1]}
		for k, end := range h.Steps {
			var last, low, high [5]float64
			for first := true; run.Steps() < end; first = false {
				if err := run.Advance(t.Context(), 1); err != nil {
					t.Fatal(err)
				}
				r := run.Result()
				last = [5]float64{r.NashGap, g.Evaluate(r.Average[0], r.Average[1]).Gap(), r.CCEGap, r.Regret[0], r.Regret[1]}
				if first {
					low, high = last, last
				}
				for i, v := range last {
					low[i], high[i] = min(low[i], v), max(high[i], v)
				}
			}
			for i, c := range curves {
				if off := max(math.Abs(c.Last[k]-last[i]), math.Abs(c.Low[k]-low[i]), math.Abs(c.High[k]-high[i])); !(off < 1e-8) {
					t.Fatalf("%s: curve %d is off by %g in the stretch that ends at step %d", name, i, off, end)
				}
			}
		}
		if n := len(h.Steps); h.Steps[n-1] != 5001 || n > 2200 || h.Steps[1022] != 1023 {
			t.Errorf("%s: %d stretches, up to step %d", name, n, h.Steps[n-1])
		}
	}
}

// At a mixed equilibrium every step adds the same inexact numbers, so errors do not cancel.
func TestAveragesDoNotDrift(t *testing.T) {
	g := must(game.FromFunc(3, 3, func(i, j int) (a, b float64) {
		v := [3][3]float64{{0, -1, 0.3}, {1, 0, -2}, {-0.3, 2, 0}}[i][j]
		return 1000 + v, 1000 - v
	}))
	h := history.New(g)
	r := must(core.Play(t.Context(), g, core.Config{Eta: 0.1}, 300_000, h))
	got, want := h.AverageNashGap.Last[len(h.Steps)-1], g.Evaluate(r.Average[game.X], r.Average[game.Y]).Gap()
	if !(math.Abs(got-want) < 1e-10) {
		t.Errorf("the averages' gap is %v, want %v", got, want)
	}
}

func TestBlocksWithoutUtilities(t *testing.T) {
	g := catalog.Example()
	full, bare := history.New(g), history.New(g)
	must(core.Play(t.Context(), g, core.Config{}, 50, full, core.ObserverFunc(func(b *core.Block) error {
		return bare.Observe(&core.Block{Before: b.Before, Steps: b.Steps, Played: b.Played})
	})))
	if !reflect.DeepEqual(full.Steps, bare.Steps) || !(math.Abs(full.Regret[game.Y].Last[49]-bare.Regret[game.Y].Last[49]) < 1e-12) {
		t.Errorf("regrets are %v, want %v", bare.Regret, full.Regret)
	}
}

func Example() {
	g := catalog.Example()
	h := history.New(g)
	must(core.Play(context.Background(), g, core.Config{Eta: 0.1}, 100, h))
	fmt.Printf("the CCE gap at step %d is %.3f\n", h.Steps[99], h.CCEGap.Last[99])
	// Output: the CCE gap at step 100 is -0.095
}
