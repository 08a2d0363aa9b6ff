package arrays_test

import (
	"context"
	"fmt"
	"log"

	"github.com/omd/omd/core/gamefile/arrays"
)

func Example() {
	ctx := context.Background()
	f, err := arrays.Open(ctx, "../testdata/A.txt") // from numpy.savetxt, with a header
	if err != nil {
		log.Fatal(err)
	}
	a, err := f.Only(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(a.Shape, a.Labels[1], a.Row(1), f.Close())
	// Output: (2, 3) [left middle right] [0.4 0.5 0.6] <nil>
}
