// Soak verifies the paper's claims on many random games, trees, learners and
// scales, and prints how many cases exercised each claim.
//
//	go run ./verify/soak [-cases 1000000] [-first 0] [-learner NAME]
//
// It exits with status 1 if a claim was violated. Ctrl-C reports the cases done.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/learners"
	"github.com/omd/omd/verify/verifytest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("soak", flag.ContinueOnError)
	flags.SetOutput(stderr)
	count := flags.Int("cases", 1_000_000, "how many cases to verify")
	first := flags.Int("first", 0, "the seed of the first case")
	var suite verifytest.Suite
	flags.Func("learner", "verify only this `learner`", func(spec string) error {
		algorithm, err := learners.Parse(spec)
		suite.Algorithms = []core.Algorithm{algorithm}
		return err
	})
	if flags.Parse(args) != nil {
		return 2
	}
	soaked, err := suite.Soak(ctx, *first, *count)
	report := fmt.Sprintf("%d cases from seed %d\n\n%v", soaked.Cases, *first, soaked.Counts)
	for _, f := range soaked.Failures {
		report += fmt.Sprintf("\nseed %d: %#v\n%v\n", f.Seed, f.Case, f.Violated)
	}
	_, _ = io.WriteString(stdout, report) // the status tells the outcome too
	switch {
	case len(soaked.Failures) > 0:
		return 1
	case err != nil:
		_, _ = fmt.Fprintln(stderr, "soak:", err)
		return 2
	}
	return 0
}
