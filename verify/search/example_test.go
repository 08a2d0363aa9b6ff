package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/omd/omd/core"
	"github.com/omd/omd/verify"
	"github.com/omd/omd/verify/search"
)

// Add a claim, and have the search find its constant. This conjecture is false:
// the utility can reverse from one step to the next, which takes k = 2.
func Example() {
	lag := verify.Claim{
		ID: "lag", Statement: "‖xᵗ − x̂ᵗ‖ ≤ kη", Needs: verify.OMD,
		Constants: []verify.Constant{{Name: "k", Value: 1.5}},
		Check:     func(s *verify.Step) { s.Assert(s.X.Lag(), s.Constant("k").Mul(s.X.Eta())) },
	}
	ctx := context.Background()
	found, err := search.Run(ctx, lag, search.Options{Constant: "k", Evaluations: 5000, MaxSteps: 8})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s; k must be at least %.2f\n", found.Verdict.Status, found.Value)

	mended, _ := lag.With("k", 2)
	report, err := found.Witness.Replay(ctx, core.OGD(), mended)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("with k = 2 it", report.Claims[0].Status)
	// Output:
	// violated; k must be at least 2.00
	// with k = 2 it holds
}
