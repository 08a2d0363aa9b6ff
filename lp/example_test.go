package lp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/lp"
)

func ExampleStrongestCCE() {
	s, err := lp.StrongestCCE(context.Background(), catalog.Example(), lp.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Exact, s.Proven)
	// Output: 5/24 true
}

func ExampleSolve() {
	// The worst welfare of a CCE in which every fixed deviation loses at least 0.15.
	problem := lp.Problem{Concept: lp.CCE, Goal: lp.MinWelfare, Epsilon: game.Float(-0.15)}
	s, err := lp.Solve(context.Background(), catalog.Example(), problem, lp.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Exact)
	// Output: 53/60
}

func ExampleAllNash() {
	set, err := lp.AllNash(context.Background(), catalog.Chicken(), lp.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range set.Equilibria {
		fmt.Println(e.X, e.Y, "welfare", e.Welfare().RatString())
	}
	// Output:
	// [1/1 0/1] [0/1 1/1] welfare 9
	// [2/3 1/3] [2/3 1/3] welfare 28/3
	// [0/1 1/1] [1/1 0/1] welfare 9
}

func ExampleValue() {
	ctx := context.Background()
	kuhn, err := catalog.Open(ctx, "kuhn")
	if err != nil {
		log.Fatal(err)
	}
	s, err := lp.Value(ctx, kuhn, lp.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Exact)
	// Output: -1/18
}
