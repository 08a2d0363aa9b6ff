package bench_test

import (
	"io"
	"testing"

	"github.com/omd/omd/cmd/omd/chart"
	"github.com/omd/omd/cmd/omd/figure"
	"github.com/omd/omd/core"
	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/history"
	"github.com/omd/omd/verify/paper"
)

const recordedSteps = 100_000

func recordExample(b *testing.B) (core.Setup, *history.History) {
	run, err := core.NewRun(catalog.Example(), core.Config{Eta: 0.1})
	if err != nil {
		b.Fatal(err)
	}
	h := history.New(run.Setup().Game)
	if err := run.Advance(b.Context(), recordedSteps, h); err != nil {
		b.Fatal(err)
	}
	return run.Setup(), h
}

// BenchmarkHistory plays the 3×3 example and records it, as --plot does.
func BenchmarkHistory(b *testing.B) {
	for b.Loop() {
		recordExample(b)
	}
	reportPerStep(b, recordedSteps)
}

func BenchmarkFigure(b *testing.B) {
	f := figure.Run(recordExample(b))
	for _, format := range []chart.Format{chart.SVG, chart.PDF, chart.PNG, chart.CSV} {
		b.Run("format="+string(format), func(b *testing.B) {
			for b.Loop() {
				if err := f.Write(io.Discard, format); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkQuickPaper is the reproduction without its long run and most nudges.
func BenchmarkQuickPaper(b *testing.B) {
	for b.Loop() {
		if _, err := paper.Reproduce(b.Context(), paper.Options{Quick: true}); err != nil {
			b.Fatal(err)
		}
	}
}
