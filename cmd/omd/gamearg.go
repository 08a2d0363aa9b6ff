package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
)

// gameHelp ends the long help of a command that takes a GAME.
const gameHelp = `GAME is a catalogue entry (example, goofspiel:cards=4; "omd game" lists them), a
file (.nfg, .efg, .json, .npz, or .csv with two payoffs to a cell), or two files
that hold A and B (.csv, .tsv, .txt, .npy). In both matrices the rows are player
1's actions. One matrix alone needs --zero-sum. "-" reads standard input.`

// gameFlags are the flags that go with a GAME argument.
type gameFlags struct{ zeroSum bool }

// register adds the flags, and the shell's completion of GAME.
func (f *gameFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.zeroSum, "zero-sum", false, "GAME is one matrix A, and B = −A")
	cmd.ValidArgsFunction = completeGame
}

func completeGame(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, entry := range catalog.Entries() {
			names = append(names, cobra.CompletionWithDesc(entry.Name, entry.Summary))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// loadGame returns the game that the arguments name, after checking their number.
func (a *app) loadGame(ctx context.Context, args []string, _ gameFlags) (*game.Game, error) {
	if len(args) != 1 {
		return nil, errors.New("name a game")
	}
	return catalog.Open(ctx, args[0])
}
