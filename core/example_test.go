package core_test

import (
	"context"
	"fmt"
	"log"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
)

// The paper's example ends at a strong coarse correlated equilibrium.
func ExamplePlay() {
	g, err := game.NewMatrix(
		[][]float64{{1, 0, 0}, {-1, 1, 0}, {0, 0, 1}},
		[][]float64{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}})
	if err != nil {
		log.Fatal(err)
	}
	r, err := core.Play(context.Background(), g, core.Config{Eta: 0.1}, 1000)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("payoffs %.4f, CCE gap %.3f\n", r.Payoff, r.CCEGap)
	// Output: payoffs [0.4793 0.5027], CCE gap -0.152
}

// A run advanced in stages shows when both regrets turn negative.
func ExampleRun_Advance() {
	ctx := context.Background()
	g, err := catalog.Open(ctx, "example")
	if err != nil {
		log.Fatal(err)
	}
	run, err := core.NewRun(g, core.Config{Eta: 0.1})
	for err == nil && run.Result().CCEGap >= 0 {
		err = run.Advance(ctx, 1)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("step", run.Steps())
	// Output: step 64
}

func ExamplePlayBatch() {
	family := catalog.Family{Rows: 3, Cols: 3, Correlation: -1}
	jobs := make([]core.Job, 100)
	for i := range jobs {
		g, err := family.Game(uint64(i))
		if err != nil {
			log.Fatal(err)
		}
		jobs[i] = core.Job{Game: g}
	}
	results, err := core.PlayBatch(context.Background(), jobs, 10_000)
	if err != nil {
		log.Fatal(err)
	}
	near := 0
	for _, r := range results {
		if r.CCEGap < 0.01 {
			near++
		}
	}
	fmt.Println(near, "games are within 0.01 of a CCE")
	// Output: 100 games are within 0.01 of a CCE
}
