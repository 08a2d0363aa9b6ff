package gamefile

import (
	"context"
	"slices"

	"github.com/omd/omd/core/gamefile/arrays"
	"github.com/omd/omd/core/gamefile/internal/sheet"
)

// LoadStrategies reads a pair of vectors x and y: arrays of those names in a
// .json or .npz file, such as the output of "omd run --json"; or from text two
// rows, or two columns headed x and y. It does not check them against a game.
func LoadStrategies(ctx context.Context, path string) (pair [2]*arrays.Array, err error) {
	f, err := arrays.Open(ctx, path)
	if err != nil {
		return pair, err
	}
	defer f.Close() //nolint:errcheck // it is only read
	return ReadStrategies(ctx, f)
}

// ReadStrategies is LoadStrategies for a file that is already open.
func ReadStrategies(ctx context.Context, f *arrays.File) (pair [2]*arrays.Array, err error) {
	if f.Format.IsTable() {
		lists, err := sheet.ReadPair(f.File)
		for p, list := range lists {
			pair[p] = &arrays.Array{Shape: arrays.Shape{len(list)}}
			for _, n := range list {
				pair[p].Append(n)
			}
		}
		return pair, err
	}
	names := []string{"x", "y"}
	if isUnnamedPair(f) {
		names = f.Names()
	}
	for p, name := range names {
		if pair[p], err = f.Get(ctx, name); err != nil {
			return pair, err
		}
		if size := len(pair[p].Data); !slices.Contains(pair[p].Shape, size) {
			return pair, f.Errorf(0, "%s has the shape %v, but a strategy is one vector", name, pair[p].Shape)
		}
		pair[p].Shape = arrays.Shape{len(pair[p].Data)}
	}
	return pair, nil
}
