package lp_test

import (
	"context"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/game/gametest"
	"github.com/omd/omd/lp"
)

// tiedGames draws matrices of a few small integers, most of them degenerate.
func tiedGames(most int) *rapid.Generator[*game.Game] {
	return rapid.Custom(func(t *rapid.T) *game.Game {
		size, payoff := rapid.IntRange(1, most), rapid.IntRange(0, rapid.IntRange(1, 9).Draw(t, "range"))
		return must(game.FromFunc(size.Draw(t, "n"), size.Draw(t, "m"), func(int, int) (float64, float64) {
			return float64(payoff.Draw(t, "a") - 1), float64(payoff.Draw(t, "b") - 1)
		}))
	})
}

// smallTrees draws trees in which each player has at most 8 plans.
func smallTrees(zeroSum bool) *rapid.Generator[*game.Game] {
	return gametest.Trees(gametest.Shape{Depth: 4, Nodes: 14, ZeroSum: zeroSum}).Filter(func(g *game.Game) bool {
		return len(gametest.Vertices(g.Space(game.X))) <= 8 && len(gametest.Vertices(g.Space(game.Y))) <= 8
	})
}

// remade returns the game with g's shape and these payoffs.
func remade(g *game.Game, payoff func(p game.Player, i, j int) *big.Rat) *game.Game {
	b := must(game.NewBuilder(g.Dims()))
	for c := range g.Cells() {
		for _, p := range game.Players {
			b.Set(p, c.Row, c.Col, game.Exact(payoff(p, c.Row, c.Col)))
		}
	}
	return must(b.Game())
}

// optima solves problems().
func optima(ctx context.Context, g *game.Game, opts lp.Options) (values []*big.Rat) {
	for _, problem := range problems() {
		values = append(values, must(lp.Solve(ctx, g, problem, opts)).Exact)
	}
	return values
}

func equalRats(a, b *big.Rat) bool { return a.Cmp(b) == 0 }

func TestNashWithinCEWithinCCE(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := tiedGames(4).Draw(t, "game")
		values := optima(t.Context(), g, lp.Options{})
		for _, e := range must(lp.AllNash(t.Context(), g, lp.Options{})).Equilibria {
			if !slices.IsSortedFunc([]*big.Rat{values[1], values[4], e.Welfare(), values[5], values[2]}, (*big.Rat).Cmp) {
				t.Fatalf("the welfare %v is out of order with %v", e.Welfare(), values)
			}
			if s := must(lp.ScorePair(t.Context(), g, numbers(e.X), numbers(e.Y))); greater(s.CEGap).Sign() != 0 {
				t.Fatalf("a Nash equilibrium scores %+v", s)
			}
		}
		for _, problem := range problems() {
			solution := must(lp.Solve(t.Context(), g, problem, embedded))
			s := must(lp.ScoreJoint(t.Context(), g, exactJoint(solution)))
			gap := map[lp.Concept]*big.Rat{lp.CCE: greater(s.CCEGap), lp.CE: greater(s.CEGap)}[problem.Concept]
			achieved := new(big.Rat).Add(s.Payoff[0], s.Payoff[1])
			if problem.Goal == lp.Strongest {
				achieved.Neg(gap)
			}
			if gap.Sign() > 0 || greater(s.CCEGap).Sign() > 0 || achieved.Cmp(solution.Exact) != 0 {
				t.Fatalf("%+v has the value %v, but scores %+v", problem, solution.Exact, s)
			}
		}
	})
}

func TestPermutingActionsChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := tiedGames(4).Draw(t, "game")
		n, m := g.Dims()
		rows, cols := rapid.Permutation([]int{0, 1, 2, 3}[:n]).Draw(t, "rows"), rapid.Permutation([]int{0, 1, 2, 3}[:m]).Draw(t, "cols")
		moved := remade(g, func(p game.Player, i, j int) *big.Rat { return g.Number(p, rows[i], cols[j]).Rat() })
		if want, got := optima(t.Context(), g, lp.Options{}), optima(t.Context(), moved, embedded); !slices.EqualFunc(got, want, equalRats) {
			t.Fatalf("got %v, want %v", got, want)
		}
		pick := func(x []*big.Rat, order []int) (picked []*big.Rat) {
			for _, i := range order {
				picked = append(picked, x[i])
			}
			return picked
		}
		var want []string
		for _, e := range must(lp.AllNash(t.Context(), g, lp.Options{})).Equilibria {
			want = append(want, spell(pick(e.X, rows), pick(e.Y, cols)))
		}
		if got := spellAll(must(lp.AllNash(t.Context(), moved, lp.Options{}))); !sameItems(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func sameItems(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func TestRescalingPayoffs(t *testing.T) {
	factors := rapid.SampledFrom([]string{"1e-90", "1e-12", "1/3", "0.7", "1e12", "1e80"})
	rapid.Check(t, func(t *rapid.T) {
		g := tiedGames(4).Draw(t, "game")
		scale := [2]*big.Rat{rat(factors.Draw(t, "scale")), rat(factors.Draw(t, "other scale"))}
		shift := rat(factors.Draw(t, "shift"))
		rescaled := func(scale [2]*big.Rat) *game.Game {
			return remade(g, func(p game.Player, i, j int) *big.Rat {
				v := g.Number(p, i, j).Rat()
				return v.Add(v.Mul(v, scale[p]), shift)
			})
		}
		want := optima(t.Context(), g, embedded)
		for k, problem := range problems() {
			if want[k].Mul(want[k], scale[0]); problem.Goal != lp.Strongest {
				want[k].Add(want[k], shift).Add(want[k], shift)
			}
		}
		if got := optima(t.Context(), rescaled([2]*big.Rat{scale[0], scale[0]}), lp.Options{}); !slices.EqualFunc(got, want, equalRats) {
			t.Fatalf("got %v, want %v", got, want)
		}
		// Nash equilibria survive even a different scale for each player.
		before, after := must(lp.AllNash(t.Context(), g, lp.Options{})), must(lp.AllNash(t.Context(), rescaled(scale), lp.Options{}))
		if !slices.Equal(spellAll(before), spellAll(after)) {
			t.Fatalf("got %v, want %v", spellAll(after), spellAll(before))
		}
		if s := must(lp.Nash(t.Context(), rescaled(scale), lp.Options{})); must(before.Nearest(t.Context(), lp.Floats(s.X), lp.Floats(s.Y))).Distance > 1e-15 {
			t.Fatalf("%+v is not among %v", s, spellAll(before))
		}
	})
}

func TestATreeOfOneMoveEachIsItsMatrix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := tiedGames(3).Draw(t, "game")
		tree := must(gametest.OneMoveEach(g))
		if want, got := optima(t.Context(), g, embedded), optima(t.Context(), tree, embedded); !slices.EqualFunc(got, want, equalRats) {
			t.Fatalf("got %v, want %v", got, want)
		}
		var got []string
		for _, e := range must(lp.AllNash(t.Context(), tree, lp.Options{})).Equilibria {
			got = append(got, spell(e.X[1:], e.Y[1:]))
		}
		if want := spellAll(must(lp.AllNash(t.Context(), g, lp.Options{}))); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
