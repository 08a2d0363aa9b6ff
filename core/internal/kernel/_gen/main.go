// Command _gen writes the kernels' assembly. Each kernel is described once, and
// emitted for AVX2 and for AVX-512. It is a module of its own so that avo stays
// out of users' builds.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
)

func main() {
	options := flag.NewFlagSet("_gen", flag.ExitOnError)
	flags := build.NewFlags(options)
	if err := options.Parse(os.Args[1:]); err != nil {
		log.Fatal(err)
	}

	ctx := build.NewContext()
	ctx.ConstraintExpr("!purego")
	reciprocals, series := emitReciprocals(ctx), emitSeries(ctx)
	avx2 := asm{ctx, "AVX2", 4}
	avx2.pairSteps(reciprocals)
	for _, a := range []asm{avx2, {ctx, "AVX512", 8}} {
		a.combine()
		a.dot()
		a.keepSupport()
		a.findSupport()
		a.soften(series)
		a.tally()
		a.laneSteps(reciprocals)
	}
	file, err := ctx.Result()
	if err != nil {
		log.Fatal(err)
	}
	file.Includes = append(file.Includes, "go_asm.h")
	os.Exit(build.Main(flags.Config(), ctx))
}
