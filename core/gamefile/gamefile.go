// Package gamefile reads and writes games: Gambit's .nfg and .efg, JSON, CSV and
// other text tables, and NumPy's .npy and .npz.
//
// Numbers stay exactly as they were written. A faulty file gives an
// [*input.Error] with its name, the line and the cause, and never part of a game.
// Package [arrays] reads other arrays of numbers with the same tolerance.
package gamefile

import (
	"context"
	"errors"
	"io"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/gambit"
	"github.com/omd/omd/core/gamefile/input"
)

// File is a game that was read.
type File struct {
	Game *game.Game
	// Warnings says what was mended or assumed, such as rounded probabilities.
	Warnings []string
}

// ErrOneMatrix marks a file that holds one player's payoffs where a whole game
// is needed. Read it with Options.ZeroSum, or beside a second file.
var ErrOneMatrix = errors.New("it holds one matrix, and a game needs two: name a second file with B, or add --zero-sum for B = −A")

// Options changes how games are read.
type Options struct {
	// ZeroSum reads one matrix A as the game (A, −A).
	ZeroSum bool
	// Stdin replaces standard input as the file "-".
	Stdin io.Reader
}

// Load reads a game from one file, or from two that hold A and B. In both
// matrices the rows are player 1's actions.
func Load(ctx context.Context, paths ...string) (*File, error) { return Options{}.Load(ctx, paths...) }

// Read reads a game from r. The name appears in errors, and its extension, if it
// has a known one, gives the format.
func Read(ctx context.Context, name string, r io.Reader) (*File, error) {
	in, err := input.Read(ctx, name, r)
	if err != nil {
		return nil, err
	}
	return Options{}.Decode(ctx, in)
}

// Load is the function Load with options.
func (o Options) Load(ctx context.Context, paths ...string) (*File, error) {
	if len(paths) == 2 && paths[0] == input.Stdin && paths[1] == input.Stdin {
		return nil, errors.New("standard input can hold only one of the two matrices")
	}
	var inputs []*input.File
	for _, path := range paths {
		in, err := o.open(ctx, path)
		if err != nil {
			return nil, err
		}
		defer in.Close() //nolint:errcheck // it is only read
		inputs = append(inputs, in)
	}
	return o.Decode(ctx, inputs...)
}

func (o Options) open(ctx context.Context, path string) (*input.File, error) {
	if path == input.Stdin && o.Stdin != nil {
		return input.Read(ctx, input.StdinName, o.Stdin)
	}
	return input.Open(ctx, path)
}

// Decode is Load for inputs that are already open.
func (o Options) Decode(ctx context.Context, inputs ...*input.File) (*File, error) {
	g, err := o.decode(ctx, inputs)
	if err != nil {
		return nil, err
	}
	f := &File{Game: g}
	for _, in := range inputs {
		f.Warnings = append(f.Warnings, in.Warnings...)
	}
	return f, nil
}

func (o Options) decode(ctx context.Context, inputs []*input.File) (*game.Game, error) {
	switch {
	case len(inputs) == 2 && o.ZeroSum:
		return nil, errors.New("--zero-sum takes one matrix, but there are two files")
	case len(inputs) == 2:
		return readTwo(ctx, [2]*input.File(inputs))
	case len(inputs) != 1:
		return nil, errors.New("a game is one file, or two that hold A and B")
	case o.ZeroSum:
		return readZeroSum(ctx, inputs[0])
	}
	switch in := inputs[0]; in.Format {
	case input.NFG:
		return gambit.ReadNFG(ctx, in)
	case input.EFG:
		return gambit.ReadEFG(ctx, in)
	case input.CSV, input.TSV:
		return readPairs(ctx, in)
	default:
		return readNamed(ctx, in)
	}
}
