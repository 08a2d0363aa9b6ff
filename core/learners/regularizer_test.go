package learners_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/game/gametest"
	"github.com/omd/omd/core/learners"
)

// subject is a regularizer beside its definition, written out independently.
type subject struct {
	core.Regularizer
	space *game.Space
	value func(x []float64) float64
}

func xLogY(x, y float64) float64 {
	if x == 0 {
		return 0
	}
	return x * math.Log(y)
}

func drawSubject(t *rapid.T) subject {
	s := subject{space: game.Simplex(rapid.IntRange(1, 8).Draw(t, "actions"))}
	name := rapid.SampledFrom([]string{"omwu", "weighted", "smooth-entropy", "ogd"}).Draw(t, "regularizer")
	if name != "smooth-entropy" && rapid.Bool().Draw(t, "tree") {
		s.space = gametest.Trees(gametest.Shape{}).Draw(t, "tree").Space(game.X)
	}
	set, build := core.NewStrategySet(s.space), core.Euclidean
	term := func(i int, x []float64) float64 { return x[i] * x[i] / 2 }
	switch name {
	case "weighted":
		w := rapid.SliceOfN(rapid.Float64Range(0.01, 100), 1, 5).Draw(t, "weights")
		build = learners.Weighted(w...).Regularizer
		term = func(i int, x []float64) float64 { return w[i%len(w)] * x[i] * x[i] / 2 }
	case "smooth-entropy":
		d := rapid.SampledFrom([]float64{0.1, 1, 1e-3}).Draw(t, "d")
		build = learners.SmoothEntropy(d).Regularizer
		term = func(i int, x []float64) float64 { return (1 + float64(len(x))*d) * xLogY(x[i]+d, x[i]+d) }
	case "omwu":
		counted, owner := make([]float64, set.Dim), make([]*game.Infoset, set.Dim)
		for k, h := range set.Infosets {
			for i := h.First; i < h.End; i++ {
				counted[i], owner[i] = 1, &set.Infosets[k]
			}
		}
		most := set.BestValue(counted, counted)
		build = learners.Entropy
		term = func(i int, x []float64) float64 {
			if owner[i] == nil {
				return 0
			}
			return most * most * xLogY(x[i], x[i]/owner[i].Mass(x))
		}
	}
	s.Regularizer = must(build(set))
	s.value = func(x []float64) (total float64) {
		for i := range x {
			total += term(i, x)
		}
		return total
	}
	return s
}

// drawCentre returns a strategy at which the gradient is finite, and its mirror.
func (s subject) drawCentre(t *rapid.T) (x, mirror []float64) {
	x, mirror = gametest.Strategies(s.space).Draw(t, "centre"), make([]float64, s.space.Dim)
	if math.IsInf(s.Smoothness(), 1) {
		floats.Scale(0.99, x)
		floats.AddScaled(x, 0.01, s.space.Uniform())
	}
	s.Mirror(mirror, x)
	return x, mirror
}

func minus(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }

func (s subject) divergence(x, centre, mirror []float64) float64 {
	return s.value(x) - s.value(centre) - floats.Dot(mirror, minus(x, centre))
}

// rounding bounds the error of sums of these regularizers' terms, which are
// below 10⁴.
const rounding = 1e-10

func TestStronglyConvexAndSmooth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSubject(t)
		centre, mirror := s.drawCentre(t)
		far, _ := s.drawCentre(t)
		for _, part := range []float64{1, 0.3, 0.01} {
			x := floats.AddScaledTo(make([]float64, len(far)), centre, part, minus(far, centre))
			distance := s.Norm().Of(minus(x, centre))
			if d := s.divergence(x, centre, mirror); d < distance*distance/2-rounding {
				t.Fatalf("the divergence is %g at distance %g", d, distance)
			}
			s.Mirror(x, x)
			if change := s.Norm().Dual(minus(x, mirror)); change > s.Smoothness()*distance+rounding {
				t.Fatalf("the gradient changes by %g over %g, but G is %g", change, distance, s.Smoothness())
			}
		}
	})
}

// The divergence is convex, so it is largest at a vertex.
func TestRangeIsTheLargestDivergence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSubject(t)
		centre, mirror := s.drawCentre(t)
		largest := 0.0
		for _, vertex := range gametest.Vertices(s.space) {
			largest = max(largest, s.divergence(vertex, centre, mirror))
		}
		if got := s.Range(centre); !(math.Abs(got-largest) <= rounding) {
			t.Fatalf("Range is %g, and the largest divergence %g", got, largest)
		}
	})
}

func TestProxIsOptimal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSubject(t)
		_, centre := s.drawCentre(t)
		u := rapid.SliceOfN(rapid.Float64Range(-1, 1), len(centre), len(centre)).Draw(t, "u")
		eta := rapid.SampledFrom([]float64{1, 0.01, 20}).Draw(t, "eta")
		x, alone, mirror, prox := make([]float64, len(u)), make([]float64, len(u)), slices.Clone(centre), s.NewProx()
		prox(alone, nil, centre, u, eta)
		prox(x, mirror, mirror, u, eta)
		if err := s.space.Check(x, 0x1p-48); err != nil || !floats.EqualApprox(x, alone, rounding) {
			t.Fatalf("got %v with the mirror and %v without: %v", x, alone, err)
		}
		// spread is 0 for a vector that is constant over the space.
		spread := func(v []float64) float64 {
			scratch := make([]float64, len(v))
			return s.space.BestValue(v, scratch) + s.space.BestValue(minus(make([]float64, len(v)), v), scratch)
		}
		gradient := make([]float64, len(x))
		if s.Mirror(gradient, x); !(spread(minus(gradient, mirror)) <= rounding) {
			t.Fatalf("the mirror is %v, but the gradient %v", mirror, gradient)
		}
		ascent := minus(floats.AddScaledTo(u, centre, eta, u), gradient)
		if gain := s.space.BestValue(ascent, gradient) - floats.Dot(ascent, x); !(gain <= rounding) {
			t.Fatalf("a vertex improves on the step by %g", gain)
		}
	})
}
