package gamefile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/arrays"
	"github.com/omd/omd/core/gamefile/input"
	"github.com/omd/omd/core/gamefile/internal/sheet"
)

// readPairs reads a table with two payoffs to a cell.
func readPairs(ctx context.Context, in *input.File) (*game.Game, error) {
	t, err := sheet.Read(ctx, in, true)
	if err != nil {
		// Decimal commas can make a few cells of one matrix look like pairs.
		_, single := sheet.Read(ctx, in, false)
		if errors.Is(err, sheet.ErrNoPairs) || single == nil && errors.Is(err, sheet.ErrNotPair) {
			return nil, cmp.Or(single, in.At(0, ErrOneMatrix))
		}
		return nil, err
	}
	var pair [2]*matrix
	for p, layer := range t.Layers {
		pair[p] = whole(in, "", &arrays.Array{Shape: arrays.Shape{t.Rows, t.Cols}, Data: layer.Floats, Exact: layer.Exact})
	}
	d := description{Title: t.Title, Actions: t.Labels}
	for _, p := range game.Players {
		if t.Axes[p] != p.String() {
			d.Players[p] = t.Axes[p]
		}
	}
	return assemble(ctx, pair, d)
}

// readNamed reads a file of arrays named A and B.
func readNamed(ctx context.Context, in *input.File) (*game.Game, error) {
	f, d, err := index(in)
	if err != nil {
		return nil, err
	}
	names := matrixNames(f)
	if len(names) == 1 {
		_, err := openMatrix(ctx, f, names[0])
		return nil, cmp.Or(err, in.At(0, ErrOneMatrix))
	}
	pair, err := both(func(p game.Player) (*matrix, error) { return openMatrix(ctx, f, names[p]) })
	if err != nil {
		return nil, err
	}
	return assemble(ctx, pair, d)
}

// matrixNames returns the names of a file's one or two payoff arrays.
func matrixNames(f *arrays.File) []string {
	switch {
	case len(f.Names()) == 1 || isUnnamedPair(f):
		return f.Names()
	case f.Has("A") && f.Has("B"):
		return []string{"A", "B"}
	}
	return []string{"A"}
}

// isUnnamedPair reports whether f is from numpy.savez(file, first, second).
func isUnnamedPair(f *arrays.File) bool { return slices.Equal(f.Names(), []string{"arr_0", "arr_1"}) }

var errWholeGame = errors.New("it holds both players' payoffs: give it alone, without a second file or --zero-sum")

// readOne reads a file that holds one matrix.
func readOne(ctx context.Context, in *input.File) (*matrix, error) {
	if in.Format == input.NFG || in.Format == input.EFG {
		return nil, in.At(0, errWholeGame)
	}
	f, d, err := index(in)
	if err != nil {
		return nil, err
	}
	names := matrixNames(f)
	if len(names) == 2 {
		return nil, in.At(0, errWholeGame)
	}
	m, err := openMatrix(ctx, f, names[0])
	if err != nil && in.Format.IsTable() {
		if _, asPairs := sheet.Read(ctx, in, true); asPairs == nil && in.Warnings == nil && !errors.Is(err, sheet.ErrComma) {
			return nil, in.At(0, errWholeGame)
		}
	}
	if err == nil && in.Format == input.JSON {
		m.description = d
	}
	return m, err
}

func readZeroSum(ctx context.Context, in *input.File) (*game.Game, error) {
	a, err := readOne(ctx, in)
	if err != nil {
		return nil, err
	}
	return assemble(ctx, [2]*matrix{a, nil}, a.description)
}

func readTwo(ctx context.Context, inputs [2]*input.File) (*game.Game, error) {
	pair, err := both(func(p game.Player) (*matrix, error) { return readOne(ctx, inputs[p]) })
	if err != nil {
		return nil, err
	}
	a, b := pair[game.X], pair[game.Y]
	d := a.description
	for axis, labels := range b.Actions {
		if d.Actions[axis] == nil {
			d.Actions[axis] = labels
		}
		if k := misplaced(labels, a.Actions[axis], a.Actions[1-axis]); k >= 0 {
			return nil, b.in.Errorf(0, "its %s %d is %.40q, which %s has elsewhere: both matrices need player 1's actions as rows, in the same order",
				[2]string{"row", "column"}[axis], k+1, labels[k], a.in.Name)
		}
	}
	return assemble(ctx, pair, d)
}

// misplaced returns the index of a label of B that A has in another place, on
// the same axis or the other, or −1.
func misplaced(labels, same, other []string) int {
	known := map[string]bool{}
	for _, label := range slices.Concat(same, other) {
		known[strings.ToLower(label)] = true
	}
	for k := range min(len(labels), len(same)) {
		if !strings.EqualFold(labels[k], same[k]) && known[strings.ToLower(labels[k])] && !isNumbering(labels) {
			return k
		}
	}
	return -1
}

// isNumbering reports whether the labels are 1, 2, …, which is to say none.
func isNumbering(labels []string) bool {
	for k, label := range labels {
		if label != strconv.Itoa(k+1) {
			return false
		}
	}
	return true
}
