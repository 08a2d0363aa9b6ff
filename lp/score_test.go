package lp_test

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/game/gametest"
	"github.com/omd/omd/lp"
)

func given(values ...float64) []game.Number {
	out := make([]game.Number, len(values))
	for i, v := range values {
		out[i] = game.Float(v)
	}
	return out
}

func TestScoreOfATrafficLight(t *testing.T) {
	// Told to yield, a driver earns (6 + 2)/3 and would earn 7/3 by daring; told to
	// dare, 7/3 against 6/3. Always yielding earns 14/3, as does always daring.
	s := must(lp.ScoreJoint(t.Context(), catalog.Chicken(), [][]game.Number{given(0.333, 0.333), given(0.333, 0)}))
	if got, want := fmt.Sprint(*s), "{[5/1 5/1] [0/1 0/1] [-1/3 -1/3] [-1/3 -1/3]}"; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestScoreTellsCEFromCCE(t *testing.T) {
	// On the diagonal of rock-paper-scissors no fixed action gains, but each swap to
	// the winning action gains 1 a third of the time.
	third := 1.0 / 3
	s := must(lp.ScoreJoint(t.Context(), catalog.RockPaperScissors(), [][]game.Number{given(third, 0, 0), given(0, third, 0), given(0, 0, third)}))
	wantExactly(t, "the CCE gap", s.CCEGap[game.Y], "0")
	wantExactly(t, "the CE gap", s.CEGap[game.Y], "1/3")
}

func TestAPairScoresAsItsProduct(t *testing.T) {
	games := rapid.OneOf(tiedGames(4), smallTrees(false))
	rapid.Check(t, func(t *rapid.T) {
		g := games.Draw(t, "game")
		x, y := gametest.Strategies(g.Space(game.X)).Draw(t, "x"), gametest.Strategies(g.Space(game.Y)).Draw(t, "y")
		product := make([][]game.Number, len(x))
		for i := range x {
			for j := range y {
				product[i] = append(product[i], game.Float(x[i]*y[j]))
			}
		}
		pair, joint, want := must(lp.ScorePair(t.Context(), g, given(x...), given(y...))), must(lp.ScoreJoint(t.Context(), g, product)), g.Evaluate(x, y)
		near := func(got *big.Rat, want float64) bool { return math.Abs(lp.Floats([]*big.Rat{got})[0]-want) < 1e-12 }
		for p := range 2 {
			for _, s := range []*lp.Score{pair, joint} {
				gap := want.BestResponse[p] - want.Payoff[p]
				if !near(s.Payoff[p], want.Payoff[p]) || !near(s.NashGap[p], gap) || !near(s.CCEGap[p], gap) || (s.CEGap[p] == nil) != g.IsTree() {
					t.Fatalf("got %+v, want %+v", s, want)
				}
			}
			if !g.IsTree() && !near(pair.CEGap[p], lp.Floats(joint.CEGap[:])[p]) {
				t.Fatalf("the CE gaps are %v and %v", pair.CEGap, joint.CEGap)
			}
		}
	})
}

func TestScoreRefusesWhatIsNoStrategy(t *testing.T) {
	for want, x := range map[string][]game.Number{
		"has 3 entries": given(1, 0, 0), "has 0 entries": nil, "is negative": given(1.001, -0.001),
		"off by 99": given(50, 50), "off by 1": given(0, 0), "not finite": given(math.NaN(), 1),
	} {
		if _, err := lp.ScorePair(t.Context(), catalog.Chicken(), given(1, 0), x); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
