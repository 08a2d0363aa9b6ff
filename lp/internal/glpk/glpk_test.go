package glpk_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/omd/omd/lp/internal/glpk"
	"github.com/omd/omd/lp/internal/glpk/glpktest"
)

var leakSolves = flag.Int("glpk.solves", 5000, "how many solves must not leak")

// solveSmall maximizes 3a + 2b subject to a + b ≤ limit and a − b = 1.
func solveSmall(ctx context.Context, lib *glpk.Library, limit float64) error {
	return lib.With(ctx, func(p *glpk.Problem) error {
		p.AddRow(nil, false, limit)
		p.AddColumn([]glpk.Term{{At: 0, Coef: 1}}, glpk.NonNegative, 3)
		p.AddColumn([]glpk.Term{{At: 0, Coef: 1}}, glpk.Free, 2)
		p.AddRow([]glpk.Term{{At: 0, Coef: 1}, {At: 1, Coef: -1}}, true, 1)
		runtime.Gosched() // an unlocked goroutine might now change threads
		if err := p.Simplex(false, 1e-9); err != nil {
			return err
		}
		if p.Value(0) != (limit+1)/2 || p.Value(1) != (limit-1)/2 || p.Price(0) != 2.5 || !p.IsBasic(0) || !p.IsTight(0) {
			return fmt.Errorf("limit %v: got (%v, %v) at the price %v", limit, p.Value(0), p.Value(1), p.Price(0))
		}
		return nil
	})
}

// crash gives GLPK a duplicate entry, for which it would abort the process.
func crash(ctx context.Context, lib *glpk.Library) error {
	return lib.With(ctx, func(p *glpk.Problem) error {
		p.AddRow(nil, false, 1)
		p.AddColumn([]glpk.Term{{At: 0, Coef: 1}, {At: 0, Coef: 2}}, glpk.NonNegative, 1)
		return nil
	})
}

func TestFatalErrorBecomesAGoError(t *testing.T) {
	lib := glpktest.Need(t)
	if err := crash(t.Context(), lib); err == nil || !strings.Contains(err.Error(), "glp_set_mat_col") {
		t.Errorf("got %v, want GLPK's own message", err)
	}
	if err := solveSmall(t.Context(), lib, 5); err != nil {
		t.Error("afterwards:", err)
	}
}

func TestNaNNeverReachesGLPK(t *testing.T) {
	if err := solveSmall(t.Context(), glpktest.Need(t), math.NaN()); err == nil || !strings.Contains(err.Error(), "not finite") {
		t.Errorf("got %v", err)
	}
}

func TestInfeasible(t *testing.T) {
	if err := solveSmall(t.Context(), glpktest.Need(t), -3); !errors.Is(err, glpk.ErrInfeasible) {
		t.Errorf("got %v", err)
	}
}

func TestManyGoroutines(t *testing.T) {
	lib := glpktest.Need(t)
	var group errgroup.Group
	for worker := range 32 {
		group.Go(func() error {
			for k := range 20 {
				if k%5 == 0 && crash(t.Context(), lib) == nil {
					return errors.New("a fatal error was lost")
				}
				if err := solveSmall(t.Context(), lib, float64(100*worker+k)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.Error(err)
	}
}

// interrupted runs a solve that takes far longer than its context lasts, and
// requires that it never returns.
func interrupted(t *testing.T, build func(*glpk.Problem) (solve func() error)) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	lib := glpktest.Need(t)
	err := lib.With(ctx, func(p *glpk.Problem) error {
		solve := build(p)
		time.AfterFunc(20*time.Millisecond, cancel)
		return fmt.Errorf("the solve ran to its end: %w", solve())
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := solveSmall(t.Context(), lib, 5); err != nil {
		t.Error("afterwards:", err)
	}
}

func TestCancelStopsTheSimplexMethod(t *testing.T) {
	interrupted(t, func(p *glpk.Problem) func() error {
		const size = 700
		r, terms := rand.New(rand.NewPCG(1, 1)), make([]glpk.Term, size)
		for range size {
			p.AddRow(nil, false, 1)
		}
		for range size {
			for i := range terms {
				terms[i] = glpk.Term{At: i, Coef: r.NormFloat64() + 0.1}
			}
			p.AddColumn(terms, glpk.NonNegative, 1)
		}
		return func() error { return p.Simplex(false, 1e-9) }
	})
}

// parity asks for an odd sum of even numbers, which branching cannot refute
// without trying about every subset.
func parity(p *glpk.Problem, budget int) func() error {
	p.AddRow(nil, true, 61)
	for range 60 {
		p.AddColumn([]glpk.Term{{At: 0, Coef: 2}}, glpk.Binary, 1)
	}
	return func() error {
		if err := p.Simplex(false, 1e-9); err != nil {
			return err
		}
		_, err := p.Branch(budget)
		return err
	}
}

func TestCancelStopsBranching(t *testing.T) {
	interrupted(t, func(p *glpk.Problem) func() error { return parity(p, math.MaxInt) })
}

func TestBranchingKeepsToItsBudget(t *testing.T) {
	err := glpktest.Need(t).With(t.Context(), func(p *glpk.Problem) error { return parity(p, 100)() })
	if !errors.Is(err, glpk.ErrGaveUp) {
		t.Errorf("got %v", err)
	}
}

func TestPrintsNothing(t *testing.T) {
	glpktest.Need(t)
	if testing.Short() {
		t.Skip("starts a process")
	}
	out, err := exec.CommandContext(t.Context(), os.Args[0], "-test.run=Fatal|Infeasible|Budget").CombinedOutput()
	if rest, _, _ := strings.Cut(string(out), "coverage:"); err != nil || rest != "PASS\n" {
		t.Errorf("%v; the output was %q", err, out)
	}
}

func TestLeaksNothing(t *testing.T) {
	lib := glpktest.Need(t)
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("needs many solves and /proc")
	}
	// residentAfter returns the bytes in memory after count solves and some crashes.
	residentAfter := func(count int) int {
		for k := range count {
			if err := solveSmall(t.Context(), lib, 5); err != nil || k%10 == 0 && crash(t.Context(), lib) == nil {
				t.Fatal(err)
			}
		}
		debug.FreeOSMemory()
		var size, resident int
		statm, _ := os.ReadFile("/proc/self/statm")
		if _, err := fmt.Sscan(string(statm), &size, &resident); err != nil {
			t.Fatal(err)
		}
		return resident * os.Getpagesize()
	}
	before := residentAfter(1000)
	growth := residentAfter(*leakSolves) - before
	t.Logf("%d solves grew the process by %d kB", *leakSolves, growth>>10)
	// One problem that is not freed holds over 16 kB.
	if growth > 4<<20 {
		t.Error("memory leaks")
	}
}

func TestEnvironmentPicksTheLibrary(t *testing.T) {
	t.Setenv(glpk.Env, "off")
	if _, err := glpk.Load(); !errors.Is(err, glpk.ErrAbsent) {
		t.Errorf("off gives %v", err)
	}
	t.Setenv(glpk.Env, t.TempDir()+"/missing")
	if _, err := glpk.Load(); err == nil || errors.Is(err, glpk.ErrAbsent) || !strings.Contains(err.Error(), glpk.Env) {
		t.Errorf("a wrong path gives %v", err)
	}
}
