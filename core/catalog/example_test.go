package catalog_test

import (
	"context"
	"fmt"
	"log"

	"github.com/omd/omd/core/catalog"
)

func ExampleOpen() {
	g, err := catalog.Open(context.Background(), "goofspiel:reveal=nothing")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Title)
	fmt.Println(g.Dims())
	// Output:
	// goofspiel:cards=3,reveal=nothing,forced-last=true
	// 82 82
}

func ExampleSheriff() {
	rules := catalog.DefaultSheriff()
	rules.Rounds = 3
	g, err := rules.Game(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.TreeSize())
	// Output: 5263 3072
}

func ExampleFamily() {
	family := catalog.Family{Rows: 2, Cols: 3, Correlation: -1, Seed: 1}
	g, err := family.Game(7)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Dims())
	fmt.Println(family.Spec(7))
	// Output:
	// 2 3
	// random-zero-sum:rows=2,cols=3,dist=uniform,seed=1,index=7
}
