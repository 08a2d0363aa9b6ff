// Gate builds the benchmarks of two revisions, interleaves their runs, and fails
// if the newer one is significantly slower.
//
//	go run ./bench/gate [flags] OLD [NEW]
//
// Without NEW it measures the working tree. The exit status is 1 for a slowdown
// and 2 if the comparison could not be made.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/omd/omd/bench/internal/tool"
)

var errSlower = errors.New("a benchmark got slower")

func main() { tool.Main("gate", errSlower, run) }

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var p policy
	flags := flag.NewFlagSet("gate", flag.ContinueOnError)
	flags.SetOutput(stderr)
	pattern := flags.String("bench", ".", "the benchmarks to compare, as for go test")
	benchtime := flags.String("benchtime", "30ms", "the length of one run, as for go test")
	pkg := flags.String("pkg", "bench", "the folder of the benchmarks, from the repository's root")
	out := flags.String("out", "", "save the runs in this `folder`, as old.txt and new.txt for benchstat")
	flags.Float64Var(&p.threshold, "threshold", defaults.threshold, "the least slowdown that fails, as a fraction")
	flags.Float64Var(&p.alpha, "alpha", defaults.alpha, "the chance of any false alarm among all benchmarks")
	flags.IntVar(&p.screen, "screen", defaults.screen, "rounds for every benchmark")
	flags.IntVar(&p.confirm, "confirm", defaults.confirm, "fresh rounds for each benchmark that looked slower")
	flags.IntVar(&p.tries, "tries", defaults.tries, "runs of each revision in a round, of which the best counts")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() < 1 || flags.NArg() > 2 {
		return errors.New("usage: gate [flags] OLD [NEW]")
	}
	if err := p.check(); err != nil {
		return err
	}

	scratch, err := os.MkdirTemp("", "omd-gate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a leftover temporary folder changes no verdict
	var builds [2]*build
	var names [2][]string
	for side, label := range sideNames {
		_, _ = fmt.Fprintf(stderr, "building the %s revision\n", label)
		if builds[side], err = newBuild(ctx, flags.Arg(side), *pkg, filepath.Join(scratch, label)); err != nil {
			return err
		}
		if names[side], err = builds[side].list(ctx, *pattern); err != nil {
			return err
		}
	}
	shared := sharedNames(names, stdout)
	if len(shared) == 0 {
		return fmt.Errorf("no benchmark matches %q in both revisions", *pattern)
	}

	findings, err := p.judge(shared, func(side int, name string) (float64, error) {
		return builds[side].time(ctx, name, *benchtime)
	}, stderr)
	if err != nil {
		return err
	}
	verdict := report(stdout, findings)
	if *out != "" {
		for side, label := range sideNames {
			if err := builds[side].save(filepath.Join(*out, label+".txt")); err != nil {
				return err
			}
		}
	}
	return verdict
}

// sharedNames returns the benchmarks of both revisions, and mentions the others.
func sharedNames(names [2][]string, w io.Writer) (shared []string) {
	for side, label := range sideNames {
		for _, name := range names[side] {
			if !slices.Contains(names[1-side], name) {
				_, _ = fmt.Fprintf(w, "not compared: %s is only in the %s revision\n", name, label)
			} else if side == after {
				shared = append(shared, name)
			}
		}
	}
	return shared
}

// report prints the findings, and returns errSlower if one is a slowdown.
func report(w io.Writer, findings []finding) (verdict error) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "benchmark\trounds\tchange\tinterval\tverdict")
	for _, f := range findings {
		interval := ""
		if f.confirmed {
			interval = fmt.Sprintf("%+.1f%% to %+.1f%%", 100*(f.ratio.Lo-1), 100*(f.ratio.Hi-1))
		}
		_, _ = fmt.Fprintf(table, "%s\t%d\t%+.1f%%\t%s\t%s\n", f.name, f.rounds, 100*(f.ratio.Center-1), interval, f.verdict)
		if f.verdict == slower {
			verdict = errSlower
		}
	}
	return errors.Join(verdict, table.Flush())
}
