package treeplex

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/game/gametest"
)

const eps = 0x1p-52

// checkProjection fails unless x is feasible and no vertex improves on it.
func checkProjection(t rapid.TB, space *game.Space, weights, x, centre, u []float64, eta float64) {
	t.Helper()
	if off := space.Infeasibility(x); !(off <= 16*eps) || slices.Min(x) < 0 {
		t.Fatalf("infeasible by %g, least entry %g", off, slices.Min(x))
	}
	descent, size := make([]float64, len(x)), make([]float64, len(x))
	for i := range x {
		w, v := 1.0, centre[i]+eta*u[i]
		if weights != nil {
			w = weights[i]
		}
		descent[i], size[i] = w*(v-x[i]), w*(math.Abs(v)+1)
	}
	// Both sides sum terms along a strategy, so they round as such sums do.
	tolerance := 8 * eps * math.Sqrt(float64(len(x))) * space.BestValue(size, size)
	if gain := space.BestValue(descent, size) - floats.Dot(descent, x); !(gain <= tolerance) {
		t.Fatalf("a vertex improves on the projection by %g; rounding explains %g", gain, tolerance)
	}
}

// byBreakpoints projects by the breakpoint method, with no repair to hide its faults.
func (p *Projector) byBreakpoints(dst, centre, u []float64, eta float64) {
	p.load(centre, u, eta)
	for top := 0; top < len(p.sets); top = int(p.sets[top].after) {
		p.findSupport(top)
		if !p.settle(top, 0, math.Inf(1)) {
			p.normalize(top)
		}
	}
	for i, s := range p.slot {
		dst[i] = p.mass[s]
	}
}

func TestProjectionIsOptimal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space := gametest.Spaces(gametest.Shape{Depth: 8, Actions: 4, Nodes: 300}).Draw(t, "space")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var weights []float64
		if rapid.Bool().Draw(t, "weighted") {
			for range space.Dim {
				weights = append(weights, math.Pow(10, 6*random.Float64()-3))
			}
		}
		p, exact, impatient := New(space, weights), New(space, weights), New(space, weights)
		impatient.rounds = 0
		x := gametest.Strategies(space).Draw(t, "centre")
		u, other := make([]float64, space.Dim), make([]float64, space.Dim)
		for range 20 {
			eta := rapid.SampledFrom([]float64{0.1, 1, 1e-3, 0, 1e-16, 30, 1e12, 1e17, 1e250}).Draw(t, "eta")
			for i := range u {
				if u[i] = float64(random.IntN(3) - 1); eta < 1e-2 || i%2 == int(eta)%2 {
					u[i] *= random.Float64()
				}
			}
			centre := slices.Clone(x)
			impatient.Project(other, centre, u, eta)
			checkProjection(t, space, weights, other, centre, u, eta)
			p.Project(x, x, u, eta)
			checkProjection(t, space, weights, x, centre, u, eta)
			// A mass is a price over a weight, so unequal weights magnify rounding.
			exact.byBreakpoints(other, centre, u, eta)
			if weights == nil {
				checkProjection(t, space, nil, other, centre, u, eta)
			} else if apart := floats.Distance(x, other, math.Inf(1)); !(apart <= 1e6*eps*(1+eta)*float64(space.Dim)) {
				t.Fatalf("the two methods are %g apart", apart)
			}
		}
	})
}

// grown returns a treeplex whose infoset k hangs under the sequence parent(k, dim).
func grown(infosets, actions int, parent func(k, dim int) int) *game.Space {
	s := &game.Space{Dim: 1}
	for k := range infosets {
		s.Infosets = append(s.Infosets, game.Infoset{Parent: parent(k, s.Dim), First: s.Dim, End: s.Dim + actions})
		s.Dim += actions
	}
	return s
}

func extremeShapes(n int) map[string]*game.Space {
	random := rand.New(rand.NewPCG(1, 2))
	return map[string]*game.Space{
		"deep":    grown(n, 2, func(_, dim int) int { return dim - 1 }),
		"forced":  grown(n, 1, func(_, dim int) int { return dim - 1 }),
		"wide":    game.Simplex(2 * n),
		"bushy":   grown(n, 2, func(k, _ int) int { return min(k, 1) }),
		"binary":  grown(n, 2, func(k, _ int) int { return k }),
		"tangled": grown(n, 2, func(_, dim int) int { return max(0, dim-1-random.IntN(6)) }),
	}
}

// deepStrategy returns a strategy that uses every action, and carries most of
// its mass down the last ones.
func deepStrategy(space *game.Space) []float64 {
	weights := slices.Repeat([]float64{1}, space.Dim)
	for _, h := range space.Infosets {
		weights[h.End-1] = float64(space.Dim)
	}
	x := space.Behaviour(weights)
	space.Realize(x)
	return x
}

func TestExtremeShapes(t *testing.T) {
	n := 100_000
	if testing.Short() {
		n = 3000
	}
	for name, space := range extremeShapes(n) {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(3, 4))
			p, centre := New(space, nil), deepStrategy(space)
			x, u := make([]float64, space.Dim), make([]float64, space.Dim)
			for _, eta := range []float64{0, 1e-6, 1, 1e12} {
				for i := range u {
					u[i] = random.NormFloat64()
				}
				for _, project := range []func(dst, centre, u []float64, eta float64){p.Project, p.byBreakpoints} {
					project(x, centre, u, eta)
					checkProjection(t, space, nil, x, centre, u, eta)
					if moved := floats.Distance(x, centre, math.Inf(1)); eta == 0 && moved > eps*float64(space.Dim) {
						t.Errorf("a feasible point moved by %g", moved)
					}
				}
			}
		})
	}
}

// At a strategy with zeros, rounding alone decides whether they are in the
// support, and a light sequence turns a price's rounding into a large mass.
func TestTiesUnderUnequalWeights(t *testing.T) {
	space, random := extremeShapes(60)["binary"], rand.New(rand.NewPCG(5, 6))
	weights, x := make([]float64, space.Dim), make([]float64, space.Dim)
	for range 3000 {
		for i := range x {
			weights[i], x[i] = math.Pow(1e3, float64(random.IntN(3)-1)), float64(random.IntN(4))
		}
		centre, p := space.Behaviour(x), New(space, weights)
		space.Realize(centre)
		p.rounds = 0
		p.Project(x, centre, centre, 0)
		checkProjection(t, space, weights, x, centre, centre, 0)
	}
}

func TestProjectDoesNotAllocate(t *testing.T) {
	space := extremeShapes(200)["tangled"]
	p, x, u := New(space, nil), space.Uniform(), make([]float64, space.Dim)
	p.rounds = 1
	allocations := testing.AllocsPerRun(20, func() {
		for i := range u {
			u[i] = rand.NormFloat64()
		}
		p.Project(x, x, u, 1)
	})
	if allocations != 0 {
		t.Errorf("%v allocations for each projection", allocations)
	}
}

func TestBadNumbersDoNotHang(t *testing.T) {
	space := extremeShapes(50)["tangled"]
	p, centre, x := New(space, nil), space.Uniform(), make([]float64, space.Dim)
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for i := range space.Dim {
			u := make([]float64, space.Dim)
			u[i] = bad
			p.Project(x, centre, u, 1)
			p.byBreakpoints(x, centre, u, 1)
			u[i] = 1
			p.Project(x, centre, u, 1)
			checkProjection(t, space, nil, x, centre, u, 1)
		}
	}
}

// BenchmarkBreakpoints shows that the method of last resort stays near-linear.
func BenchmarkBreakpoints(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		for name, space := range extremeShapes(n) {
			b.Run(fmt.Sprintf("shape=%s/infosets=%d", name, n), func(b *testing.B) {
				p, centre := New(space, nil), deepStrategy(space)
				x, u := make([]float64, space.Dim), make([]float64, space.Dim)
				for i := range u {
					u[i] = rand.NormFloat64()
				}
				for b.Loop() {
					p.byBreakpoints(x, centre, u, 0.1/float64(n))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*space.Dim), "ns/sequence")
			})
		}
	}
}
