// Package sheet reads tables of numbers from text as people and programs save
// it: with any separator, titles, labels, comments and decimal commas. Where a
// file has two readings it says so and does not guess.
package sheet

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"strings"
	"sync"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/input"
)

// Table is the numbers of a file, and the text around them.
type Table struct {
	Title      string
	Axes       [2]string   // the two halves of a corner like `Row \ Column`
	Labels     [2][]string // of the rows and of the columns, or nil
	Rows, Cols int
	// Layers holds the first number of every cell, and for pairs the second.
	Layers []Layer
}

// Layer is a matrix by rows.
type Layer struct {
	Floats []float64
	Exact  map[int]game.Number // by index, the numbers that are not floats
}

// Read reads a table with one number to a cell, or two if pairs is set.
func Read(ctx context.Context, f *input.File, pairs bool) (*Table, error) {
	l, err := findLayout(f, pairs)
	if err != nil {
		return nil, err
	}
	t := &Table{Rows: len(l.body), Cols: l.width - l.labelCells(), Layers: make([]Layer, 1, 2)}
	if int64(t.Rows)*int64(t.Cols) > int64(len(f.Text)) { // too little text to be a full table
		for _, r := range l.body {
			if cells := l.count(r); cells != l.width {
				return nil, l.ragged(r, cells)
			}
		}
	}
	if t.Rows*t.Cols > game.MaxCells {
		return nil, f.Errorf(0, "a %d×%d table is past the limit of %d cells", t.Rows, t.Cols, game.MaxCells)
	}
	if pairs {
		t.Layers = t.Layers[:2]
	}
	for k := range t.Layers {
		t.Layers[k] = Layer{make([]float64, t.Rows*t.Cols), map[int]game.Number{}}
	}
	l.name(t)
	if err := cmp.Or(l.checkAmbiguities(), l.fill(ctx, t)); err != nil {
		return nil, err
	}
	return t, nil
}

func (l *layout) labelCells() int {
	if l.labelled {
		return 1
	}
	return 0
}

// name fills in the text above the body.
func (l *layout) name(t *Table) {
	if len(l.above) > 0 {
		title := strings.Trim(l.above[0].text, ",; \t")
		if cells := l.split(l.above[0]); len(cells) == 1 {
			title = cells[0]
		}
		t.Title = label(title)
	}
	if l.labelled {
		t.Labels[0] = make([]string, t.Rows)
	}
	if l.header == nil {
		return
	}
	if isCorner(l.header) {
		t.Axes[0], t.Axes[1], _ = cutCorner(label(l.header[0]))
	}
	for _, cell := range l.header[l.labelCells():] {
		t.Labels[1] = append(t.Labels[1], label(cell))
	}
}

// bytesPerWorker is the least text that is worth a goroutine.
const bytesPerWorker = 1 << 16

// fill parses the body on every core, and reports the first error in the file.
func (l *layout) fill(ctx context.Context, t *Table) error {
	workers := min(runtime.GOMAXPROCS(0), t.Rows, 1+len(l.file.Text)/bytesPerWorker)
	errs, exact := make([]error, workers), make([][2]map[int]game.Number, workers)
	var wg sync.WaitGroup
	for w := range workers {
		exact[w] = [2]map[int]game.Number{{}, {}}
		wg.Go(func() { errs[w] = l.fillRows(ctx, t, exact[w], w*t.Rows/workers, (w+1)*t.Rows/workers) })
	}
	wg.Wait()
	for w := range exact {
		for k := range t.Layers {
			maps.Copy(t.Layers[k].Exact, exact[w][k])
		}
	}
	return cmp.Or(errs...)
}

func (l *layout) fillRows(ctx context.Context, t *Table, exact [2]map[int]game.Number, first, end int) error {
	cells := make([]string, 0, l.width+1)
	for i := first; i < end; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		cells = split(cells[:0], l.body[i].text, l.separator, maxFields)
		if err := l.fillRow(t, exact, i, cells); err != nil {
			return err
		}
	}
	return nil
}

func (l *layout) fillRow(t *Table, exact [2]map[int]game.Number, i int, cells []string) error {
	r := l.body[i]
	if len(cells) != l.width {
		return l.ragged(r, len(cells))
	}
	if l.labelled {
		if !l.marked && l.isValue(cells[0]) {
			return l.file.Errorf(r.line, `the first column holds both labels and numbers, such as %.40q: if all are labels, head the table with a row whose first cell is empty`, cells[0])
		}
		t.Labels[0][i] = label(cells[0])
	}
	plain := !l.pairs && (l.separator == ',' || !strings.Contains(r.text, ","))
	row := t.Layers[0].Floats[i*t.Cols:][:t.Cols]
	for j, cell := range cells[l.labelCells():] {
		if plain { // the common case, kept short
			if n, err := input.ParseNumber(cell); err == nil && n.IsFloat() {
				row[j] = n.Float()
				continue
			}
		}
		values, err := l.parse(cell)
		if err != nil {
			return l.file.Errorf(r.line, "column %d: %w", l.labelCells()+j+1, err)
		}
		for k := range t.Layers {
			if t.Layers[k].Floats[i*t.Cols+j] = values[k].Float(); !values[k].IsFloat() {
				exact[k][i*t.Cols+j] = values[k]
			}
		}
	}
	return nil
}
