package trajectory_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/catalog"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/arrays"
	"github.com/omd/omd/verify"
	"github.com/omd/omd/verify/trajectory"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t *testing.T, spec string) *game.Game { return must(catalog.Open(t.Context(), spec)) }

var names = []string{"x", "y", "xhat", "yhat"}

// run holds x and y, and perhaps x̂ and ŷ, each by rows.
type run [][][]float64

func play(t *testing.T, g *game.Game, c core.Config, steps int64) run {
	r := make(run, 4)
	must(core.Play(t.Context(), g, c, steps, core.ObserverFunc(func(b *core.Block) error {
		for s, series := range slices.Concat(b.Played[:], b.Secondary[:]) {
			for k := int(min(b.Before, 1)); k <= b.Steps && series.Dim > 0; k++ {
				r[s] = append(r[s], slices.Clone(series.Row(k)))
			}
		}
		return nil
	})))
	return slices.DeleteFunc(r, func(rows [][]float64) bool { return rows == nil })
}

func mutated(g *game.Game, c core.Config, name string) (_ core.Config, err error) {
	c.Algorithm, err = must(verify.LookupMutation(name)).Algorithm(g, c.Algorithm)
	return c, err
}

func (r run) from(row int) (rest run) {
	for _, rows := range r {
		rest = append(rest, rows[row:])
	}
	return rest
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func writeArrays(t *testing.T, named map[string]*arrays.Array) string {
	var b bytes.Buffer
	if err := arrays.WriteNPZ(&b, named); err != nil {
		t.Fatal(err)
	}
	return write(t, "run.npz", b.String())
}

// text returns the run as lines, with each number in a format of package fmt.
func (r run) text(format string) (header string, lines []string) {
	var columns []string
	for s := range r {
		for i := range r[s][0] {
			columns = append(columns, fmt.Sprint(names[s], "_", i))
		}
	}
	for k := range r[0] {
		var cells []string
		for s := range r {
			for _, v := range r[s][k] {
				cells = append(cells, fmt.Sprintf(format, v))
			}
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(columns, ","), lines
}

// save writes the run as "npz", as "float32" values, or as text in the format.
func (r run) save(t *testing.T, format string) string {
	if format[0] == '%' {
		header, lines := r.text(format)
		return write(t, "run.csv", header+"\n"+strings.Join(lines, "\n")+"\n")
	}
	named := map[string]*arrays.Array{}
	for s, rows := range r {
		a := &arrays.Array{Shape: arrays.Shape{len(rows), len(rows[0])}, Data: slices.Concat(rows...)}
		for i := 0; format == "float32" && i < len(a.Data); i++ {
			a.Data[i] = float64(float32(a.Data[i]))
		}
		named[names[s]] = a
	}
	return writeArrays(t, named)
}

func judge(t *testing.T, g *game.Game, path string, c core.Config) *trajectory.Report {
	t.Helper()
	report, err := trajectory.Verify(t.Context(), g, path, c, trajectory.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// explanations returns the report's, each as its ids joined by "+".
func explanations(r *trajectory.Report) (all []string) {
	for _, causes := range append([][]trajectory.Cause{r.Causes}, r.Alternatives...) {
		var ids []string
		for _, c := range causes {
			ids = append(ids, c.ID)
		}
		all = append(all, strings.Join(ids, "+"))
	}
	return all
}
