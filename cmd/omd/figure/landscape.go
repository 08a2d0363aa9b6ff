package figure

import (
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/omd/omd/cmd/omd/chart"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/lp"
)

// Landmarks are the pairs of payoffs to mark on a landscape. Any may be missing.
type Landmarks struct {
	Nash      []lp.Equilibrium
	Strongest *lp.Solution
	Run       *[2]float64
}

// Landscape shows the greatest CCE strength at each pair of payoffs.
func Landscape(t *lp.Terrain, marks Landmarks) *chart.Figure {
	field := chart.Series{Name: "landscape", Kind: chart.Field}
	low, high := 0.0, 0.0
	for i, row := range t.Strength {
		for j, strength := range row {
			if !math.IsNaN(strength) {
				field.X, field.Y = append(field.X, t.Payoffs[game.X][i]), append(field.Y, t.Payoffs[game.Y][j])
				field.Values, low, high = append(field.Values, strength), min(low, strength), max(high, strength)
			}
		}
	}
	series := []chart.Series{field}
	mark := func(name string, marker chart.Marker, colour chart.Style, payoffs []float64) {
		colour.Marker = marker
		series = append(series, chart.Series{Name: name, Legend: name, Kind: chart.Points, Style: colour, X: payoffs[:1], Y: payoffs[1:]})
	}
	black := chart.Style{Colour: chart.Black}
	for _, e := range marks.Nash {
		mark("Nash equilibrium", chart.Square, black, lp.Floats(e.Payoff[:]))
	}
	if marks.Strongest != nil {
		high = max(high, marks.Strongest.Value) // the grid may miss it
		mark("strongest CCE", chart.Triangle, black, lp.Floats(marks.Strongest.Payoff[:]))
	}
	if marks.Run != nil {
		mark("average play", chart.Circle, chart.Style{Colour: chart.Purple, Thin: true}, marks.Run[:])
	}
	return &chart.Figure{
		Name: "landscape", Width: 5 * vg.Inch, RowHeight: 3.1 * vg.Inch, Columns: 1,
		Caption: "For each pair of payoffs, the greatest strength of a joint distribution that gives them. " +
			"Blue is a strong CCE, orange is no CCE, and no distribution reaches the white.",
		Shades: &chart.Shades{Label: "CCE strength", Key: "strength", Levels: levels(low, high)},
		Panels: []chart.Panel{{
			X: chart.Axis{Label: "player 1's payoff", Key: "payoff_1"}, Y: chart.Axis{Label: "player 2's payoff", Key: "payoff_2"},
			Series: series,
		}},
	}
}

// levels covers a range that includes zero with up to five bands on each side of it.
func levels(low, high float64) (all []float64) {
	const bands = 5
	if low < -chart.Tiny {
		step := chart.RoundStep(-low / bands)
		for k := math.Floor(low/step + 1e-9); k < 0; k++ {
			all = append(all, k*step)
		}
	}
	all = append(all, 0)
	if high < chart.Tiny {
		if len(all) > 1 {
			return all
		}
		high = 1
	}
	step := chart.RoundStep(high / bands)
	for k := 1.0; k <= math.Ceil(high/step-1e-9); k++ {
		all = append(all, k*step)
	}
	return all
}
