package sheet

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/omd/omd/core/gamefile/input"
)

// Unless a corner marks them, labels can pass for payoffs and payoffs for labels.

// checkLabels refuses a first row or column that was taken for labels only
// because none of its numbers could be read.
func (l *layout) checkLabels() error {
	if l.marked {
		return nil
	}
	doubtful := func(labels []string) bool {
		return !isCount(labels) && (every(labels, isSpoilt) || len(labels) > 1 && len(slices.Compact(slices.Clone(labels))) == 1)
	}
	const doubt = `%.40q cannot be read as payoffs, and is not clearly a label: mend it, or label both rows and columns, with "Row \ Column" in the corner`
	if rows := l.firstCells(l.body); l.labelled && doubtful(rows) && (l.header == nil || !every(rows, isNumberLike)) {
		return l.file.Errorf(l.body[0].line, doubt, rows[0])
	}
	if l.headerLine > 0 && doubtful(head(l.header)) {
		return l.file.Errorf(l.headerLine, doubt, l.header[0])
	}
	return nil
}

// areFloats reports whether the first rows are spelt as floats, from a cell on.
// A program that writes 3.0 does not write a payoff as 1.
func (l *layout) areFloats(rows []record, from int) bool {
	return !slices.ContainsFunc(firstRows(rows), func(r record) bool {
		cells := l.head(r)
		return len(cells) <= from || !every(cells[from:], func(cell string) bool { return strings.ContainsAny(cell, ".,e") })
	})
}

// checkCountingHeader looks for the header 0,1,2,… that pandas writes by default.
func (l *layout) checkCountingHeader() error {
	rows, cols := len(l.body), l.width-l.labelCells()
	if l.header != nil || l.pairs || cols < 2 || rows < 2 {
		return nil
	}
	first := l.head(l.body[0])
	if len(first) < min(l.width, probeCells) || !countsFrom(0, first[l.labelCells():]) {
		return nil
	}
	const doubt = "the first row counts 0, 1, …, as a header from pandas does"
	usual := l.separator != spaces // for pandas
	if rows > 2 && (l.areFloats(l.body[1:], l.labelCells()) || usual && (cols > 2 || l.labelled) && rows == cols+1) {
		return l.file.Errorf(l.body[0].line, "%s: remove it (header=False), or if it holds numbers write its 0 as 0.0", doubt)
	}
	if usual && (rows > 2 || cols > 2) {
		l.file.Warnf(l.body[0].line, "%s, and was read as numbers", doubt)
	}
	return nil
}

// checkCountingColumn looks for row numbers, as pandas and R write them.
func (l *layout) checkCountingColumn() error {
	if l.labelled || l.pairs || len(l.body) < 2 || l.width < 3 {
		return nil
	}
	column, line := l.firstCells(l.body), l.body[0].line
	if !isCount(column) {
		return nil
	}
	if l.header == nil && len(l.above) > 0 {
		if names := l.above[len(l.above)-1]; l.count(names) == l.width-1 && names.line+1 == line {
			return l.file.Errorf(names.line, "this is either a title, or names for all columns but a first one that numbers the rows: put a blank line after a title, or save the table without row numbers")
		}
	}
	if l.header == nil && (l.separator == spaces || column[0] != "0") {
		return nil
	}
	doubt := "the first column counts " + column[0] + ", " + column[1] + ", …, as row numbers do"
	named := l.header != nil
	if l.areFloats(l.body, 1) || named && l.width == len(l.body)+1 {
		return l.file.Errorf(line, "%s: remove it (index=False), or if it holds numbers write its %s as %[2]s.0", doubt, column[0])
	}
	if named || len(l.body) > 2 {
		l.file.Warnf(line, "%s, and was read as numbers", doubt)
	}
	return nil
}

// checkRisingHeader looks for a header like "price,10,20" above labelled rows,
// which differs from one of them only in that its numbers rise.
func (l *layout) checkRisingHeader() error {
	rows, cols := len(l.body), l.width-1
	if l.header != nil || !l.labelled || l.marked || l.pairs || cols < 2 || rows < 2 {
		return nil
	}
	first := l.head(l.body[0])
	if len(first) < 3 || countsFrom(0, first[1:]) || !rises(first[1:]) {
		return nil
	}
	const doubt = "the first row's numbers rise, as labels of the columns would"
	if rows == cols+1 {
		return l.file.Errorf(l.body[0].line, `%s: if they are labels write "Row \ Column" in place of %.40q, and if they are payoffs add a row of labels above`, doubt, first[0])
	}
	if rows != cols || cols > 2 {
		l.file.Warnf(l.body[0].line, "%s, and were read as payoffs", doubt)
	}
	return nil
}

// rises reports whether the cells could be levels of a price or a quantity:
// short numbers that rise from zero or above.
func rises(cells []string) bool {
	const short = 6
	last := math.Inf(-1)
	for _, cell := range cells {
		n, err := input.ParseNumber(strings.Replace(cell, ",", ".", 1))
		if err != nil || len(cell) > short || n.Float() < 0 || n.Float() <= last {
			return false
		}
		last = n.Float()
	}
	return true
}

// checkNumberedLabels refuses a blank corner that may be a missing number.
func (l *layout) checkNumberedLabels(header record) error {
	if l.header[0] != "" || !l.pairs && l.hasRowLabels(l.body) {
		return nil
	}
	if columns := head(l.header[1:]); !l.pairs && (!every(columns, l.isValue) || areNumberings(l.firstCells(l.body), columns)) {
		return nil
	}
	return l.file.Errorf(header.line, `the first cell is empty, so this is either a row with a number missing or labels that are numbers: fill the number in, or write "Row \ Column" there to mark labels`)
}

// isCount reports whether the cells count up from 0 or from 1.
func isCount(cells []string) bool { return countsFrom(0, cells) || countsFrom(1, cells) }

func countsFrom(start int, cells []string) bool {
	for k, cell := range cells {
		if cell != strconv.Itoa(start+k) {
			return false
		}
	}
	return true
}
