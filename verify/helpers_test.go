package verify_test

import (
	"math"
	"slices"
	"testing"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/verify"
)

// must returns a function that unwraps a call which should not fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t *testing.T, spec string) *game.Game { return must(catalog.Open(t.Context(), spec)) }

func verdicts(t *testing.T, g *game.Game, c core.Config, steps int64, claims ...verify.Claim) verify.Verdicts {
	return must(verify.Run(t.Context(), g, c, steps, verify.Options{Claims: claims})).Claims
}

// lopsided is the game in which only player 1 has a choice or a payoff. At
// lopsidedEta its normalized η is 1/4.
func lopsided() *game.Game {
	return must(game.NewMatrix([][]float64{{1}, {-1}}, [][]float64{{0}, {0}}))
}

const lopsidedEta = 0.25 / math.Sqrt2

func wantStatus(t *testing.T, verdicts verify.Verdicts, status verify.Status, ids ...string) {
	t.Helper()
	for _, id := range ids {
		if got := verdicts.Get(id); got.Status != status {
			t.Errorf("%v; want %s", got, status)
		}
	}
}

func near(a, b, tolerance float64) bool {
	return a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= tolerance*max(1, math.Abs(b))
}

// record plays a run, and returns all of it as one block.
func record(t *testing.T, g *game.Game, c core.Config, steps int64) (core.Setup, *core.Block) {
	whole := &core.Block{Steps: int(steps)}
	extend := func(dst *core.Series, src core.Series, b *core.Block) {
		*dst = core.Series{Dim: src.Dim, Data: slices.Concat(dst.Data[:int(b.Before)*src.Dim], src.Data[:(b.Steps+1)*src.Dim])}
	}
	run := must(core.NewRun(g, c))
	err := run.Advance(t.Context(), steps, core.ObserverFunc(func(b *core.Block) error {
		for p := range 2 {
			extend(&whole.Played[p], b.Played[p], b)
			extend(&whole.Secondary[p], b.Secondary[p], b)
			extend(&whole.Utility[p], b.Utility[p], b)
		}
		return nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	return run.Setup(), whole
}

func judge(t *testing.T, setup core.Setup, b *core.Block, options verify.Options) verify.Verdicts {
	v := must(verify.New(setup, options))
	if err := v.Observe(b); err != nil {
		t.Fatal(err)
	}
	return v.Verdicts()
}
