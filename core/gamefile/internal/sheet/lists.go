package sheet

import (
	"slices"
	"strings"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/input"
)

// ReadPair reads the vectors x and y, which may differ in length: as two rows,
// with or without labels, or as columns headed x and y.
func ReadPair(f *input.File) (pair [2][]game.Number, err error) {
	all, err := records(f)
	if err != nil {
		return pair, err
	}
	if len(all) == 0 {
		return pair, f.Errorf(0, "it holds no numbers")
	}
	d := findDialect(all, false)
	var rows []record
	for k, r := range all {
		cells := d.split(r)
		if x, y := indexOf(cells, "x"), indexOf(cells, "y"); x >= 0 && y >= 0 {
			return d.readColumns(f, all[k+1:], [2]int{x, y})
		}
		if d.hasValue(cells) {
			rows = append(rows, r)
		}
	}
	if len(rows) != 2 {
		return pair, f.Errorf(0, "it has %d rows of numbers, but should have two, x and then y, or columns headed x and y", len(rows))
	}
	if indexOf(d.split(rows[0]), "y") == 0 && indexOf(d.split(rows[1]), "x") == 0 {
		slices.Reverse(rows)
	}
	for p, r := range rows {
		cells := d.split(r)
		if cells[0] != "" && !d.isValue(cells[0]) {
			cells = cells[1:]
		}
		for _, cell := range cells {
			n, err := d.number(cell)
			if err != nil {
				return pair, f.At(r.line, err)
			}
			pair[p] = append(pair[p], n)
		}
	}
	return pair, nil
}

func indexOf(cells []string, name string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(strings.TrimRight(cell, ":="), name) })
}

func (d dialect) readColumns(f *input.File, body []record, columns [2]int) (pair [2][]game.Number, err error) {
	for i, r := range body {
		cells := d.split(r)
		if d.separator == spaces && len(cells) <= max(columns[0], columns[1]) && strings.TrimLeft(r.text, " \t") != r.text {
			return pair, f.Errorf(r.line, "a short row is ambiguous when spaces separate the columns: use commas")
		}
		for p, j := range columns {
			if j >= len(cells) || cells[j] == "" {
				continue // the shorter column has ended
			}
			n, err := d.number(cells[j])
			if len(pair[p]) < i {
				err, r = errEmptyCell, body[len(pair[p])]
			}
			if err != nil {
				return pair, f.Errorf(r.line, "column %d: %w", j+1, err)
			}
			pair[p] = append(pair[p], n)
		}
	}
	return pair, nil
}
