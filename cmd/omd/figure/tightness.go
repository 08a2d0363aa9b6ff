package figure

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/omd/omd/cmd/omd/chart"
	"github.com/omd/omd/verify"
)

// Tightness shows how close each claim came to its bound. Records, which may be
// nil, are the verdicts on the tightest runs known.
func Tightness(verdicts, records verify.Verdicts) *chart.Figure {
	panel := chart.Panel{
		X:      chart.Axis{Label: "tightness: largest left side / right side", Key: "tightness", Include: []float64{0}},
		Y:      chart.Axis{Key: "claim", Names: []string{}},
		Guides: []chart.Guide{{At: 1, Vertical: true}},
	}
	held := chart.Series{Name: "holds", Legend: "holds", Kind: chart.Bars, Style: chart.Style{Colour: chart.Sky}}
	violated := chart.Series{Name: "violated", Legend: "violated", Kind: chart.Bars, Style: chart.Style{Colour: chart.Vermilion}}
	unsure := chart.Series{Name: "inconclusive", Legend: "inconclusive", Kind: chart.Bars, Style: chart.Style{Colour: chart.Grey}}
	best := chart.Series{Name: "record", Legend: "tightest run that a search has found", Kind: chart.Points, Style: chart.Style{Colour: chart.Black, Marker: chart.Diamond}}
	bars := map[verify.Status]*chart.Series{verify.Holds: &held, verify.Violated: &violated, verify.Inconclusive: &unsure}
	for row, v := range verdicts {
		y := float64(row)
		panel.Y.Names = append(panel.Y.Names, v.ID)
		if s := bars[v.Status]; s != nil && !math.IsNaN(v.Tightness) && !math.IsInf(v.Tightness, 0) {
			s.X, s.Y, s.Values = append(s.X, max(0, min(v.Tightness, longestBar))), append(s.Y, y), append(s.Values, v.Tightness)
		}
		if note := remark(v); note != "" {
			panel.Notes = append(panel.Notes, chart.Note{Y: y, Text: typeset(note)})
		}
		if record := records.Get(v.ID); record.Status == verify.Holds && !math.IsNaN(record.Tightness) {
			best.X, best.Y, best.Values = append(best.X, record.Tightness), append(best.Y, y), append(best.Values, record.Tightness)
		}
	}
	if len(records) > 0 {
		held.Legend = "tightest of the runs here"
	}
	for _, s := range []chart.Series{held, violated, unsure, best} {
		// The data keep the values at which the bars are cut off.
		if s.Columns, s.Values = []chart.Column{{Name: "claim", Values: s.Y}, {Name: "tightness", Values: s.Values}}, nil; len(s.X) > 0 {
			panel.Series = append(panel.Series, s)
		}
	}
	return &chart.Figure{
		Name: "tightness", Width: 5.5 * vg.Inch, RowHeight: vg.Length(36 + 14*len(verdicts)), Columns: 1, Panels: []chart.Panel{panel},
		Caption: "How close each inequality came to its bound. At 1 it is attained, and beyond 1 it is violated. " +
			"An identity has a residual in place of a tightness, and a theorem has what it promised beside what the run achieved.",
	}
}

// A tightness outside these is also written out: its bar is too short to see, or
// is cut so that it does not squeeze the others.
const shortestBar, longestBar = 0.01, 2

// typeset respells the numbers in a text: -9e-07 becomes −9×10⁻⁷.
func typeset(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		digits := strings.TrimRight(word, ",:")
		if v, err := strconv.ParseFloat(digits, 64); err == nil {
			words[i] = chart.FormatNumber(v) + word[len(digits):]
		}
	}
	return strings.Join(words, " ")
}

// remark describes a verdict that its bar does not, or that has none.
func remark(v verify.Verdict) string {
	switch {
	case v.Tightness >= shortestBar && v.Tightness <= longestBar:
		return ""
	case !math.IsNaN(v.Tightness):
		return fmt.Sprintf("%s: %.3g", v.Status, v.Tightness)
	case v.Status == verify.Holds:
		return v.Detail()
	}
	return string(v.Status)
}
