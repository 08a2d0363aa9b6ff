package trajectory_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/verify/trajectory"
)

// Save a run, and judge it with the wrong step size.
func Example() {
	ctx, g := context.Background(), catalog.Example()
	path := filepath.Join(os.TempDir(), fmt.Sprintf("run-%d.npz", os.Getpid()))

	run, err := core.NewRun(g, core.Config{Eta: 0.05})
	if err != nil {
		log.Fatal(err)
	}
	file, err := trajectory.Create(path, run.Setup())
	if err != nil {
		log.Fatal(err)
	}
	if err := run.Advance(ctx, 1000, file); err != nil {
		log.Fatal(err)
	}
	if err := file.Commit(); err != nil {
		log.Fatal(err)
	}

	report, err := trajectory.Verify(ctx, g, path, core.Config{Eta: 0.1}, trajectory.Options{})
	_ = os.Remove(path)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Claims.Get("update").Status, "from step", report.FirstWrong.Step)
	fmt.Println(report.Causes[0])
	// Output:
	// violated from step 1
	// another step size: η = 0.05, not 0.1
}
