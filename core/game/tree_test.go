package game_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/game/gametest"
)

func pays(a, b float64) *game.Branch {
	return &game.Branch{Here: game.Node{Payoff: [2]game.Number{game.Float(a), game.Float(b)}}}
}

// decides has an action for each letter.
func decides(p game.Player, infoset, letters string, children ...*game.Branch) *game.Branch {
	node := game.Node{Kind: game.Decision, Player: p, Infoset: infoset, Actions: strings.Split(letters, "")}
	return &game.Branch{Here: node, Children: children}
}

func draws(odds []float64, children ...*game.Branch) *game.Branch {
	b := &game.Branch{Here: game.Node{Kind: game.Chance, Actions: make([]string, len(children))}, Children: children}
	for _, v := range odds {
		b.Here.Odds = append(b.Here.Odds, game.Float(v))
	}
	return b
}

func TestSequencesAreNumberedAsFirstMet(t *testing.T) {
	end := pays(1, 2)
	toll := decides(game.X, "late", "ef", end, pays(3, 4))
	toll.Here.Payoff[game.X] = game.Float(10)
	g, err := game.NewTree(t.Context(), draws([]float64{0.25, 0.75},
		decides(game.X, "left", "ab", decides(game.Y, "y", "uv", end, toll), end),
		decides(game.X, "right", "c", end)))
	if err != nil {
		t.Fatal(err)
	}
	var got [][3]int
	for _, h := range g.Space(game.X).Infosets {
		got = append(got, [3]int{h.Parent, h.First, h.End})
	}
	if want := [][3]int{{0, 1, 3}, {1, 3, 5}, {0, 5, 6}}; !slices.Equal(got, want) {
		t.Errorf("X's infosets are %v, want %v", got, want)
	}
	cell := func(row, col int, a, b float64) game.Cell {
		return game.Cell{Row: row, Col: col, Payoff: [2]float64{a, b}}
	}
	want := []game.Cell{cell(1, 1, 0.25, 0.5), cell(2, 0, 0.25, 0.5), cell(3, 2, 2.75, 0.5), cell(4, 2, 3.25, 1), cell(5, 0, 0.75, 1.5)}
	if cells := slices.Collect(g.Cells()); !slices.Equal(cells, want) {
		t.Errorf("the cells are %v, want %v", cells, want)
	}
	if nodes, leaves := g.TreeSize(); nodes != 10 || leaves != 5 || g.Largest(game.X) != 3.25 {
		t.Errorf("%d nodes, %d leaves, largest payoff %g", nodes, leaves, g.Largest(game.X))
	}
}

func TestBadTreesAreRefused(t *testing.T) {
	end := pays(0, 0)
	choice := func(infoset, letters string) *game.Branch {
		return decides(game.X, infoset, letters, slices.Repeat([]*game.Branch{end}, len(letters))...)
	}
	for want, root := range map[string]*game.Branch{
		"imperfect recall: player 1":       decides(game.X, "first", "ab", choice("then", "cd"), choice("then", "cd")),
		`reaches infoset "absent"`:         decides(game.X, "absent", "ab", end, choice("absent", "ab")),
		"2 actions at one node and 3":      decides(game.Y, "y", "ab", choice("x", "cd"), choice("x", "cde")),
		`actions ["c" "d"] at one node`:    decides(game.Y, "y", "ab", choice("x", "cd"), choice("x", "dc")),
		"belongs to player 3":              decides(2, "z", "a", end),
		"has no actions":                   choice("x", ""),
		"missing a node":                   decides(game.X, "x", "ab", end),
		"unknown kind":                     {Here: game.Node{Kind: 7}},
		"sum to 0.9":                       draws([]float64{0.5, 0.4}, end, end),
		"the probability -0.5":             draws([]float64{1.5, -0.5}, end, end),
		"the probability NaN":              draws([]float64{1, math.NaN()}, end, end),
		"2 actions but 1 probabilities":    draws([]float64{1}, end, end),
		"payoff NaN is not a finite":       draws([]float64{1, 0}, end, pays(0, math.NaN())),
		"payoff 1e+200 would overflow":     pays(1e200, 0),
		"payoff, 1e-200, would underflow:": pays(1e-200, 0),
	} {
		_, err := game.NewTree(t.Context(), root)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, game.ErrImperfectRecall) != strings.Contains(err.Error(), "recall") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// centipede has this many moves left, at each of which a player may stop.
type centipede int

func (c centipede) Node() game.Node {
	if c <= 0 {
		return pays(float64(-c), 1).Here
	}
	return decides(game.Player(c%2), strconv.Itoa(int(c)), "gs").Here
}

func (c centipede) Next(action int) game.State { return [2]centipede{c - 1, -c}[action] }

func TestDeepTree(t *testing.T) {
	const depth = 100_000
	g, err := game.NewTree(t.Context(), centipede(depth))
	if err != nil {
		t.Fatal(err)
	}
	if o := g.Evaluate(g.Space(game.X).FirstActions(), g.Space(game.Y).FirstActions()); o.Payoff[game.X] != 0 || o.BestResponse[game.X] != depth {
		t.Errorf("going on to the end gives %+v", o)
	}
	if cells, err := g.ExactCells(t.Context()); err != nil || len(cells) != depth+1 {
		t.Errorf("%d exact cells: %v", len(cells), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := game.NewTree(ctx, centipede(depth)); !errors.Is(err, context.Canceled) {
		t.Errorf("with an ended context: %v", err)
	}
}

func TestRoundedOddsSumToExactlyOne(t *testing.T) {
	g, err := game.NewTree(t.Context(), draws([]float64{1.0 / 3, 1.0 / 3, 1.0 / 3}, pays(1, 5), pays(0, 5), pays(0, 5)))
	if err != nil {
		t.Fatal(err)
	}
	cells, err := g.ExactCells(t.Context())
	if err != nil || cells[0].Payoff[game.X].Cmp(big.NewRat(1, 3)) != 0 || cells[0].Payoff[game.Y].Cmp(big.NewRat(5, 1)) != 0 {
		t.Errorf("got %v, %v; want 1/3 and 5", cells, err)
	}
}

// expected returns the payoffs of behaviour strategies, by walking the tree.
func expected(g *game.Game, b *game.Branch, behaviour [2][]float64) []float64 {
	total := []float64{b.Here.Payoff[game.X].Float(), b.Here.Payoff[game.Y].Float()}
	for k, child := range b.Children {
		var probability float64
		if p := b.Here.Player; b.Here.Kind == game.Chance {
			probability = b.Here.Odds[k].Float()
		} else {
			infosets := g.Space(p).Infosets
			h := slices.IndexFunc(infosets, func(h game.Infoset) bool { return h.Name == b.Here.Infoset })
			probability = behaviour[p][infosets[h].First+k]
		}
		floats.AddScaled(total, probability, expected(g, child, behaviour))
	}
	return total
}

func TestSequenceFormPaysAsTheTreeDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := gametest.Trees(gametest.Shape{}).Draw(t, "tree")
		x, y := gametest.Strategies(g.Space(game.X)).Draw(t, "x"), gametest.Strategies(g.Space(game.Y)).Draw(t, "y")
		want := expected(g, g.Root().(*game.Branch), [2][]float64{g.Space(game.X).Behaviour(x), g.Space(game.Y).Behaviour(y)})
		cells, err := g.ExactCells(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		exact := make([]float64, 2)
		for _, c := range cells {
			for p, payoff := range c.Payoff {
				v, _ := payoff.Float64()
				exact[p] += x[c.Row] * v * y[c.Col]
			}
		}
		if got := g.Evaluate(x, y).Payoff; !floats.EqualApprox(got[:], want, 1e-13) || !floats.EqualApprox(exact, want, 1e-13) {
			t.Fatalf("the cells pay %v, the exact cells %v, and the tree %v", got, exact, want)
		}
	})
}
