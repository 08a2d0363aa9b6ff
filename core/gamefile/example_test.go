package gamefile_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/omd/omd/core/gamefile"
	"github.com/omd/omd/core/gamefile/input"
)

func Example() {
	const table = `Chicken
;swerve;straight
swerve;(0; 0);(-1; 1)
straight;(1; -1);(-10,5; -21/2)`

	ctx := context.Background()
	f, err := gamefile.Read(ctx, "chicken.csv", strings.NewReader(table))
	if err != nil {
		log.Fatal(err)
	}
	if err := gamefile.Write(ctx, os.Stdout, f.Game, input.NFG); err != nil {
		log.Fatal(err)
	}
	// Output:
	// NFG 1 R "Chicken" { "" "" }
	// { { "swerve" "straight" } { "swerve" "straight" } }
	// ""
	//
	// 0 0 1 -1
	// -1 1 -10.5 -21/2
}

func ExampleLoad() {
	f, err := gamefile.Load(context.Background(), "testdata/A.txt", "testdata/B.npy")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Game.Dims())
	// Output: 2 3
}
