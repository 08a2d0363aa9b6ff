package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile"
	"github.com/omd/omd/core/learners"
	"github.com/omd/omd/internal/suggest"
)

// runFlags are the flags of every command that plays a game.
type runFlags struct {
	eta                    float64 // 0 when not given
	steps                  int64
	learner, start, kernel string
	nudge                  float64
	seed                   uint64
}

var namedStarts = map[string]core.Start{"centre": nil, "center": nil, "first": core.First, "random": core.Random}

var startNames = []string{"centre", "first", "random"}

func (f *runFlags) register(cmd *cobra.Command) {
	f.steps = 1000
	flags := cmd.Flags()
	flags.Var((*positiveValue)(&f.eta), "eta", "step size η (default 1/(2 max(‖A‖₂, ‖B‖₂)))")
	flags.Var((*countValue)(&f.steps), "steps", "steps to play, such as 5000 or 2e8")
	flags.StringVar(&f.learner, "learner", "ogd", "`name` of both players' algorithm")
	flags.StringVar(&f.start, "start", "centre", "`where` play starts: centre, first, random, or a file that holds x and y")
	flags.Float64Var(&f.nudge, "nudge", 0, "`size` of seeded noise added to the start before projecting")
	flags.Uint64Var(&f.seed, "seed", 0, "seed of a random start and of the nudge")
	flags.StringVar(&f.kernel, "kernel", string(core.Auto), "force the code `path`; \"omd version\" lists them")

	completeFlag(cmd, "learner", learners.Names()...)
	kernels := []string{string(core.Auto)}
	for _, k := range core.Kernels() {
		kernels = append(kernels, string(k))
	}
	completeFlag(cmd, "kernel", kernels...)
	_ = cmd.RegisterFlagCompletionFunc("start", cobra.FixedCompletions(startNames, cobra.ShellCompDirectiveDefault)) // the flag is there
}

// config turns the flags into a Config, and reads the start's file if there is
// one. The game may be nil when there is not just one.
func (a *app) config(ctx context.Context, f *runFlags, g *game.Game) (core.Config, error) {
	algorithm, err := learners.Parse(f.learner)
	if err != nil {
		return core.Config{}, err
	}
	start, named := namedStarts[f.start]
	if !named {
		if start, err = a.loadStart(ctx, f.start, g); err != nil {
			return core.Config{}, err
		}
	}
	return core.Config{Algorithm: algorithm, Eta: f.eta, Start: start, Nudge: f.nudge, Seed: f.seed, Kernel: core.Kernel(f.kernel)}, nil
}

func (a *app) loadStart(ctx context.Context, path string, g *game.Game) (core.Start, error) {
	if !looksLikePath(path, path) {
		return nil, suggest.Unknown("start", path, startNames)
	}
	if err := a.addInput(path); err != nil {
		return nil, err
	}
	pair, err := gamefile.LoadStrategies(ctx, path)
	if err != nil {
		return nil, err
	}
	for _, p := range game.Players {
		if g == nil {
			break
		}
		if err := g.Space(p).Check(pair[p].Data, core.StartTolerance); err != nil {
			return nil, fmt.Errorf("%s: the start of %v: %w", path, p, err)
		}
	}
	return core.At(pair[game.X].Data, pair[game.Y].Data), nil
}

// gameAndConfig loads the game that the arguments name, and the run's settings for it.
func (a *app) gameAndConfig(ctx context.Context, args []string, gf gameFlags, rf *runFlags) (*game.Game, core.Config, error) {
	g, err := a.loadGame(ctx, args, gf)
	if err != nil {
		return nil, core.Config{}, err
	}
	config, err := a.config(ctx, rf, g)
	return g, config, err
}
