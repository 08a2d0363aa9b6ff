package core_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

// drawGame draws an n×m game in any units. Small integers make ties.
func drawGame(t *rapid.T, n, m int) *game.Game {
	random := core.NewRand(rapid.Uint64().Draw(t, "seed"), 0)
	scale, ties := math.Pow(10, float64(rapid.IntRange(-12, 12).Draw(t, "exponent"))), rapid.Bool().Draw(t, "ties")
	payoff := func() float64 {
		if ties {
			return scale * float64(random.IntN(3)-1)
		}
		return scale * (2*random.Float64() - 1)
	}
	g, err := game.FromFunc(n, m, func(int, int) (float64, float64) { return payoff(), payoff() })
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// drawActions covers every lane size, every vector tail and streamed rows.
var drawActions = rapid.OneOf(rapid.IntRange(1, 12), rapid.IntRange(1, 12), rapid.IntRange(13, 140), rapid.IntRange(250, 300))

func drawConfig(t *rapid.T, g *game.Game, boldest int) core.Config {
	eta := core.DefaultEta(g) * math.Pow(10, float64(rapid.IntRange(-3, boldest).Draw(t, "boldness")))
	return core.Config{
		Eta: eta, EtaY: eta * rapid.SampledFrom([]float64{1, 0.5}).Draw(t, "ratio"), TrackLeastGap: true,
		Start: []core.Start{nil, core.First, core.Random}[rapid.IntRange(0, 2).Draw(t, "start")],
	}
}

// drawKernel draws a path that can run the game.
func drawKernel(t *rapid.T, g *game.Game) core.Kernel {
	return rapid.SampledFrom(slices.DeleteFunc(core.Kernels(), func(k core.Kernel) bool {
		_, err := core.NewSetup(g, core.Config{Kernel: k, Eta: 1})
		return err != nil
	})).Draw(t, "kernel")
}

func play(t rapid.TB, g *game.Game, c core.Config, steps int64, observers ...core.Observer) core.Result {
	t.Helper()
	r, err := core.Play(background, g, c, steps, observers...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// sortedProjection is the textbook projection of centre + eta·u.
func sortedProjection(centre, u []float64, eta float64) []float64 {
	v, top := make([]float64, len(u)), slices.Max(u)
	for i := range v {
		v[i] = centre[i] + eta*(u[i]-top)
	}
	threshold, sum := math.Inf(-1), 0.0
	for k, s := range slices.Backward(slices.Sorted(slices.Values(v))) {
		sum += s
		threshold = max(threshold, (sum-1)/float64(len(v)-k))
	}
	for i := range v {
		v[i] = max(v[i]-threshold, 0)
	}
	return v
}

func requireNear(t rapid.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d entries, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%s[%d] = %v, want %v within %.3g", what, i, got[i], want[i], tolerance)
		}
	}
}

func TestEveryStepOfEveryPathIsTheUpdate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGame(t, drawActions.Draw(t, "n"), drawActions.Draw(t, "m"))
		c := drawConfig(t, g, 18)
		c.Kernel = drawKernel(t, g)
		if rapid.Bool().Draw(t, "assembled from parts") {
			c.Algorithm, c.Kernel = core.Algorithm{Regularizer: core.Euclidean}, core.Auto
		}
		play(t, g, c, 20, core.ObserverFunc(func(b *core.Block) error {
			for p, eta := range [2]float64{c.Eta, c.EtaY} {
				p := game.Player(p)
				x, hat, u := &b.Played[p], &b.Secondary[p], &b.Utility[p]
				rounding := 0x1p-52 * float64(x.Dim+b.Played[p.Other()].Dim)
				want := make([]float64, x.Dim)
				for k := 1; k <= b.Steps; k++ {
					g.Utility(p, want, b.Played[p.Other()].Row(k))
					requireNear(t, "u", u.Row(k), want, rounding*g.Largest(p))
					requireNear(t, "x", x.Row(k), sortedProjection(hat.Row(k-1), u.Row(k-1), eta), rounding*(2+eta*g.Largest(p)))
					requireNear(t, "x̂", hat.Row(k), sortedProjection(hat.Row(k-1), u.Row(k), eta), rounding*(2+eta*g.Largest(p)))
					// However large the step, the iterates stay distributions.
					requireNear(t, "infeasibility", []float64{g.Space(p).Infeasibility(x.Row(k)), g.Space(p).Infeasibility(hat.Row(k))}, []float64{0, 0}, 4*rounding)
				}
			}
			return nil
		}))
	})
}

func TestEveryPathMatchesThePortableOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGame(t, drawActions.Draw(t, "n"), drawActions.Draw(t, "m"))
		c, steps := drawConfig(t, g, 0), rapid.Int64Range(0, 8).Draw(t, "steps")
		c.Kernel = core.Portable
		want := play(t, g, c, steps)
		c.Kernel = drawKernel(t, g)
		got := play(t, g, c, steps)
		scalars := func(r core.Result) []float64 {
			return []float64{r.Payoff[0], r.Payoff[1], r.Regret[0], r.Regret[1], r.CCEGap, r.NashGap, r.LeastNashGap}
		}
		requireNear(t, "scalars", scalars(got), scalars(want), 1e-12*max(g.Largest(game.X), g.Largest(game.Y)))
		for p := range 2 {
			requireNear(t, "last", got.Last[p], want.Last[p], 1e-12)
			requireNear(t, "average", got.Average[p], want.Average[p], 1e-12)
		}
	})
}

func TestResultSumsUpTheBlocks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGame(t, rapid.IntRange(1, 14).Draw(t, "n"), rapid.IntRange(1, 14).Draw(t, "m"))
		c, steps := drawConfig(t, g, 1), rapid.Int64Range(1, 2500).Draw(t, "steps")
		c.Kernel = drawKernel(t, g)
		n, m := g.Dims()
		average, payoff := [2][]float64{make([]float64, n), make([]float64, m)}, [2]float64{}
		var gaps []float64
		r := play(t, g, c, steps, core.ObserverFunc(func(b *core.Block) error {
			for k := 1; k <= b.Steps; k++ {
				outcome := g.Evaluate(b.Played[game.X].Row(k), b.Played[game.Y].Row(k))
				gaps = append(gaps, outcome.Gap())
				for p := range 2 {
					payoff[p] += outcome.Payoff[p] / float64(steps)
					for i, v := range b.Played[p].Row(k) {
						average[p][i] += v / float64(steps)
					}
				}
			}
			return nil
		}))
		best, scale := g.Evaluate(average[0], average[1]).BestResponse, max(g.Largest(game.X), g.Largest(game.Y))
		requireNear(t, "average", slices.Concat(r.Average[:]...), slices.Concat(average[:]...), 1e-12)
		requireNear(t, "scalars",
			[]float64{r.Payoff[0], r.Payoff[1], r.Regret[0] / float64(steps), r.Regret[1] / float64(steps), r.CCEGap, r.NashGap, r.LeastNashGap},
			[]float64{payoff[0], payoff[1], best[0] - payoff[0], best[1] - payoff[1], max(best[0]-payoff[0], best[1]-payoff[1]), gaps[steps-1], slices.Min(gaps)},
			1e-12*scale)
	})
}

func requireSameBits(t rapid.TB, got, want core.Result) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("results differ:\n%+v\n%+v", got, want)
	}
}

func TestStagesAndObserversChangeNoBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGame(t, rapid.IntRange(1, 20).Draw(t, "n"), rapid.IntRange(1, 20).Draw(t, "m"))
		c := drawConfig(t, g, 1)
		c.Kernel = drawKernel(t, g)
		run, err := core.NewRun(g, c)
		if err != nil {
			t.Fatal(err)
		}
		for i, steps := range rapid.SliceOfN(rapid.Int64Range(0, 1500), 1, 4).Draw(t, "stages") {
			ignore := []core.Observer{core.ObserverFunc(func(*core.Block) error { return nil })}
			if err := run.Advance(background, steps, ignore[:i%2]...); err != nil {
				t.Fatal(err)
			}
			run.Result()
		}
		requireSameBits(t, run.Result(), play(t, g, c, run.Steps()))
	})
}

func TestBatchMatesChangeNoBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var jobs []core.Job
		for range rapid.IntRange(1, 3).Draw(t, "shapes") {
			n, m := rapid.IntRange(1, 13).Draw(t, "n"), rapid.IntRange(1, 13).Draw(t, "m")
			for range rapid.IntRange(1, 30).Draw(t, "games") {
				g := drawGame(t, n, m)
				jobs = append(jobs, core.Job{Game: g, Config: drawConfig(t, g, 1)})
			}
		}
		steps := rapid.Int64Range(0, 1100).Draw(t, "steps")
		results, err := core.PlayBatch(background, jobs, steps)
		if err != nil {
			t.Fatal(err)
		}
		for i, job := range jobs {
			job.Config.Kernel = results[i].Kernel
			requireSameBits(t, results[i], play(t, job.Game, job.Config, steps))
		}
	})
}
