package gamefile_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile"
	"github.com/omd/omd/core/gamefile/input"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

// payoffs spells a game's exact payoffs by rows, as "3,1 0,1/2 | …".
func payoffs(t failer, g *game.Game) string {
	cells, err := g.ExactCells(t.Context())
	if err != nil {
		t.Fatalf("%v", err)
	}
	var words []string
	for k, c := range cells {
		if k > 0 && c.Row != cells[k-1].Row {
			words = append(words, "|")
		}
		words = append(words, c.Payoff[game.X].RatString()+","+c.Payoff[game.Y].RatString())
	}
	return strings.Join(words, " ")
}

// labels spells a game's title and the names of its actions.
func labels(g *game.Game) string {
	names := []string{g.Title}
	for _, p := range game.Players {
		for _, h := range g.Space(p).Infosets {
			for k := range h.End - h.First {
				names = append(names, h.Action(k))
			}
		}
	}
	return fmt.Sprintf("%q", names)
}

// roundTrip writes a game and reads it back with no name to tell the format.
func roundTrip(t failer, g *game.Game, format input.Format) *game.Game {
	t.Helper()
	var written bytes.Buffer
	if err := gamefile.Write(t.Context(), &written, g, format); errors.Is(err, gamefile.ErrRounding) {
		return nil
	} else if err != nil {
		t.Fatalf("writing %s: %v", format, err)
	}
	f, err := gamefile.Read(t.Context(), "copy", bytes.NewReader(written.Bytes()))
	if err != nil || len(f.Warnings) > 0 {
		t.Fatalf("reading %s: %v, %v\n%s", format, f, err, &written)
	}
	if got, want := payoffs(t, f.Game), payoffs(t, g); got != want {
		t.Fatalf("%s changed the payoffs from %s to %s\n%s", format, want, got, &written)
	}
	return f.Game
}

func formatsOf(g *game.Game) []input.Format {
	if g.IsTree() {
		return []input.Format{input.EFG}
	}
	return []input.Format{input.NFG, input.EFG, input.JSON, input.CSV, input.TSV, input.NPZ}
}

func checkRoundTrips(t failer, g *game.Game) {
	t.Helper()
	for _, format := range formatsOf(g) {
		if back := roundTrip(t, g, format); format != input.NPZ && labels(back) != labels(g) {
			t.Fatalf("%s changed the labels from %s to %s", format, labels(g), labels(back))
		}
	}
}
