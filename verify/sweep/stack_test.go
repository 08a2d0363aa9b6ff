package sweep_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile"
	"github.com/omd/omd/core/gamefile/arrays"
	"github.com/omd/omd/verify/sweep"
)

// saveStack saves the games of mixed(count), with the last payoff raised by this much.
func saveStack(t *testing.T, path string, count int, raise float64) (sweep.Games, error) {
	t.Helper()
	a, b := &arrays.Array{Shape: arrays.Shape{count, 3, 4}}, &arrays.Array{Shape: arrays.Shape{count, 3, 4}}
	for k := range uint64(count) {
		for c := range must(catalog.Family{Rows: 3, Cols: 4, Seed: 7}.Game(k)).Cells() {
			a.Data, b.Data = append(a.Data, c.Payoff[game.X]), append(b.Data, c.Payoff[game.Y])
		}
	}
	b.Data[len(b.Data)-1] += raise
	var file bytes.Buffer
	must(0, arrays.WriteNPZ(&file, map[string]*arrays.Array{"A": a, "B": b}))
	must(0, os.WriteFile(path, file.Bytes(), 0o666))
	return sweep.Stack(t.Context(), gamefile.Options{}, path)
}

func TestStack(t *testing.T) {
	stack, plan := filepath.Join(t.TempDir(), "games.npz"), mixed(0)
	plan.Games = must(saveStack(t, stack, 50, 0))
	path, _ := played(t, plan)
	drawn, _ := played(t, mixed(50))
	want := records(drawn)
	for _, row := range want {
		row["game"] = stack + " --index " + row["trial"]
	}
	if !reflect.DeepEqual(records(path), want) {
		t.Error("a stack and the family that it was drawn from gave different rows")
	}

	var merged bytes.Buffer
	if must(sweep.Merge(t.Context(), &merged, shards(t, plan, 7))); !bytes.Equal(merged.Bytes(), contents(path)) {
		t.Error("shards that split trials gave other rows")
	}

	plan.Count = 51
	_, err := sweep.Run(t.Context(), plan, path)
	wantError(t, err, "holds 50 games")
	plan.Count, plan.Games = 0, must(saveStack(t, stack, 50, 1e-15))
	_, err = sweep.Run(t.Context(), plan, path)
	wantError(t, err, "an input file has changed")
	_, err = saveStack(t, stack, 50, math.NaN())
	wantError(t, err, "game 49")
}
