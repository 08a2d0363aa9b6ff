package bench_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/omd/omd/core"
	"github.com/omd/omd/verify"
	"github.com/omd/omd/verify/sweep"
)

// These tests are CI's gate on speed: unlike times, allocations do not vary with
// the machine. Package core holds every kernel and learner to none per step.

func TestAVerifiedStepDoesNotAllocate(t *testing.T) {
	for _, spec := range []string{"example", "random:rows=30,cols=50", "kuhn"} {
		g := openGame(t, spec)
		run, err := core.NewRun(g, core.Config{})
		if err != nil {
			t.Fatal(err)
		}
		verifier, err := verify.New(run.Setup(), verify.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if n := testing.AllocsPerRun(5, func() { err = run.Advance(t.Context(), 2048, verifier) }); n != 0 || err != nil {
			t.Errorf("%s: %v allocations in 2048 steps, error %v", spec, n, err)
		}
	}
}

func TestASweepKeepsToItsAllocations(t *testing.T) {
	const rows, budget = 2000, 16
	plan, path := sweepPlan(t, 3, rows, 100), filepath.Join(t.TempDir(), "sweep.csv")
	perRow := testing.AllocsPerRun(1, func() {
		if _, err := sweep.Run(t.Context(), plan, path); err != nil {
			t.Fatal(err)
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}) / rows
	// Without lanes, each game has an engine of its own.
	limit := float64(budget)
	if len(core.Kernels()) == 1 {
		limit *= 2
	}
	if t.Logf("%.1f allocations for a row", perRow); perRow > limit {
		t.Errorf("the budget is %v", limit)
	}
}
