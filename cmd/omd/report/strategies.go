package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

// How much of a large game a page shows.
const (
	maxRows  = 20
	maxLabel = 200
)

func label(text string) string {
	if runes := []rune(text); len(runes) > maxLabel {
		return string(runes[:maxLabel]) + "…"
	}
	return text
}

func playerName(g *game.Game, p game.Player) string {
	if g.Names[p] == "" || strings.EqualFold(g.Names[p], p.String()) {
		return p.String()
	}
	return fmt.Sprintf("%v (%s)", p, label(g.Names[p]))
}

// strategies lists each player's most played actions, in the game's order.
func strategies(g *game.Game, r core.Result) Section {
	s := Section{Heading: "Strategies"}
	if g.IsTree() {
		s.Text = "Each number is the probability of the action at its infoset."
	}
	for _, p := range game.Players {
		table, total := actionTable(g.Space(p), r.Last[p], r.Average[p])
		table.Header = []string{"Action of " + playerName(g, p), "Last iterate", "Average"}
		s.Tables = append(s.Tables, table)
		if total > maxRows {
			s.Notes = append(s.Notes, fmt.Sprintf("Of the %d actions of %v, these are the %d most played on average.", total, p, maxRows))
		}
	}
	return s
}

func actionTable(space *game.Space, last, average []float64) (t Table, total int) {
	type action struct{ infoset, index int }
	var actions []action
	for k, h := range space.Infosets {
		for i := h.First; i < h.End; i++ {
			actions = append(actions, action{k, i})
		}
	}
	slices.SortFunc(actions, func(a, b action) int { return cmp.Or(cmp.Compare(average[b.index], average[a.index]), a.index-b.index) })
	shown := actions[:min(len(actions), maxRows)]
	slices.SortFunc(shown, func(a, b action) int { return a.index - b.index })
	lastPlay, averagePlay := space.Behaviour(last), space.Behaviour(average)
	for _, a := range shown {
		h := &space.Infosets[a.infoset]
		name := label(h.Action(a.index - h.First))
		if !space.IsSimplex() {
			name = label(cmp.Or(h.Name, fmt.Sprintf("#%d", a.infoset+1))) + ": " + name
		}
		probability := func(play, strategy []float64) string {
			if h.Mass(strategy) == 0 {
				return "never reached"
			}
			return fmt.Sprintf("%.4f", play[a.index])
		}
		t.Rows = append(t.Rows, cells(name, probability(lastPlay, last), probability(averagePlay, average)))
	}
	return t, len(actions)
}
